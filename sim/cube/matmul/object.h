// The state of a Matmul object, on the core that calls it.
#pragma once

#include <deque>

#include "cube/matmul/request.h"
#include "cube/matmul/rules.h"

namespace opsim::mm {

struct Source {
    Address address;  // as the cube core reaches it
    bool isTransposed = false;
    bool isStaged = false;  // from the UB
    std::optional<uint64_t> constant;
};

// Bytes that the cube core leaves in global memory for the UB.
struct Rectangle {
    uint64_t offset;
    uint64_t count, bytes, pitch;
};

// A result that an asynchronous call has asked for.
struct Promise {
    Block block;
    Given place = {};     // in the workspace, unless it is computed only when it is taken
    uint64_t answer = 0;  // which of the cube core's tells that it is there
};

struct Object {
    const MatmulConfig& config() const { return signature->constants.cfg; }

    const Handle* holder = nullptr;
    const Signature* signature = nullptr;
    Signature asOwn;                // of a client that a cube core has made its own
    std::optional<uint32_t> place;  // in REGIST_MATMUL_OBJ
    std::optional<TCubeTiling> tiling;
    struct {
        int64_t m, n, ka, kb, nOfC;
        bool wasSet;
    } whole = {};
    int64_t m = 0, n = 0, k = 0;
    Source a, b;
    Address bias, scales, index;
    std::optional<uint64_t> scale;
    Given workspace;
    uint64_t userInfo = 0, userData = 0;
    uint32_t batchesOfA = 0, batchesOfB = 0;
    Hf32 hf32;

    Product product = {};     // the last that was begun
    bool isUnderWay = false;  // Iterate goes on with it
    Block block;              // the last that Iterate reached
    bool holdsSums = false;   // that GetTensorC may take
    bool hasSums = false;     // that Iterate may add to
    bool lostSums = false;    // to another object
    uint32_t productsBegun = 0;
    uint32_t iterationsLeft = 0;  // of an asynchronous Iterate
    std::deque<Promise> blocks, rounds;
    struct Wait {
        uint64_t answer;
        CallSite askedAt;
    };
    std::deque<Wait> waits;
};

// All of a core's.
struct Objects {
    static uint64_t NewSerial();

    const uint64_t serial = NewSerial();  // which no other core of any launch has
    std::deque<Object> all;
    Object* busy = nullptr;  // has computed since its last End
    CallSite busySince;
    uint64_t editions = 0;
};

Object& ObjectOf(Handle& handle);
// Null on a core that has no part in what the call computes.
Object* Computing(Handle& handle, const char* call, IterateMode mode, CallSite at);
void RequireEnabled(const Object& object, bool isEnabled, const char* call, const char* option, CallSite at);
// What the object's settings now say.
Product ProductOf(Object& object, CallSite at);
// Each takes room in a request.
void RequireFewBlocks(uint64_t blocks, CallSite at);
// New scales do not restart an iteration. They hold from its next GetTensorC.
void Rescale(Object& object);
// The object is to use the L1 and the L0C. One that runs by itself has no need of End.
void TakeTurn(Object& object, bool runsByItself, CallSite at);

// Of what the manual rules out. The call goes on.
void WarnIf(bool departs, const char* what, CallSite at);
void WarnOfTypes(const Signature& signature, CallSite at);
void WarnIfDual(const Object& object, const char* call, CallSite at);

// Base blocks in the order of Iterate.
std::optional<Block> BlockAfter(const Product& product, std::optional<Block> block);
// With OUTER_PRODUCT, the block that one GetTensorC takes together with this one.
std::optional<Block> PartnerOf(const Product& product, Block block);

// Lays results out in a tensor.
class Target {
public:
    Target(const Object& object, const Given& tensor, uint8_t atomic, bool isSequential, CallSite at);

    // For another matrix in the same tensor.
    void MoveTo(uint64_t elements, uint64_t pitch);
    Place PlaceOf(const Product& product, Block block);
    void AddAllBlocks(Request& request, const Product& product, std::optional<Block> after, bool accumulates);
    bool IsInUb() const { return tensor_.address.space == Space::Ub; }
    uint64_t BytesSoFar() const { return next_; }
    // Once the cube core has answered, for a tensor in the UB.
    void Fetch(bool waits) const;

private:
    Given tensor_;
    Address start_;
    DType dtype_;
    uint8_t atomic_;
    bool isSequential_;
    CallSite at_;
    uint64_t pitch_;
    uint64_t first_ = 0, next_ = 0;  // bytes
    std::vector<Rectangle> written_;
};

// Has a request carried out, and its results brought to `target`, as synchronously as `output` says.
void Complete(Object& object, Request request, const Target* target, const Output& output);
void RequireSums(const Object& object, CallSite at);
void RequireWorkspace(const Object& object, uint64_t bytes, const char* call, CallSite at);
// Waits for it, and brings it to a tensor in the UB, if one is given.
Given Redeem(const Promise& promise, const Given& tensor, bool waits, CallSite at);

}  // namespace opsim::mm
