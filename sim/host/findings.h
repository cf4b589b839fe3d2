// What an operator's host code did wrong, each on the line of its own that led there.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace opsim {

struct HostRule {
    const char* name;
    const char* remedy;
};

inline constexpr HostRule kHostOutOfBounds{
    "host-out-of-bounds", "check the index against the size; an axis may be negative, and a rank may be 0 or 8"};

// The calls that are under way on this thread when it is made.
class CallStack {
public:
    CallStack();
    // The innermost of them that stands in an operator's sources, as the fields "file" and "line" of a JSON object.
    std::string OperatorsPlace() const;

private:
    std::array<void*, 32> returnAddresses_;
    int depth_;
};

// Keeps it for opsim_take_host_findings, unless that already has one of this rule on this line.
void NoteHostFinding(const HostRule& rule, const std::string& what, const CallStack& calls = {});
// True once between two takings, so that a fault in a long loop is looked into only once.
bool IsNewSite(const void* site);

// For a fault after which the code cannot go on: the process ends, and its last words are all findings not yet taken.
[[noreturn]] void EndWithHostFinding(const HostRule& rule, const std::string& what);

// After tiling has succeeded.
void CheckWorkspaceSizes(const size_t* sizes, size_t count);

// Collects the errors that are logged on this thread while it lives. An inner one hides them from an outer one.
class LoggedErrors {
public:
    LoggedErrors();
    LoggedErrors(const LoggedErrors&) = delete;
    ~LoggedErrors();

    static void Add(const std::string& text);
    // Leaves them to the outer one after all.
    void PassOn();
    // `step` has returned success all the same.
    void NoteAsIgnored(const char* step) const;

private:
    struct Entry {
        std::string text;
        CallStack calls;
    };

    LoggedErrors* outer_;
    std::vector<Entry> entries_;
};

}  // namespace opsim
