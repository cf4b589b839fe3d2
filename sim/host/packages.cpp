// The search for packages, and the loading of their libraries and kernels.
#include "host/packages.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <set>

#include "host/failure.h"
#include "host/node.h"
#include "host/on_demand.h"
#include "opsim/package.h"

namespace opsim {
namespace {

#ifdef __aarch64__
#define OPSIM_LIBRARY_FOLDER "/lib/linux/aarch64/"
#else
#define OPSIM_LIBRARY_FOLDER "/lib/linux/x86_64/"
#endif
constexpr const char* kHostFolder = "/op_impl/ai_core/tbe/op_tiling" OPSIM_LIBRARY_FOLDER;
constexpr const char* kHostLibrary = "libcust_opmaster_rt2.0.so";
constexpr const char* kProtoLibrary = "/op_proto" OPSIM_LIBRARY_FOLDER "libcust_opsproto_rt2.0.so";
constexpr const char* kConfigs = "/op_impl/ai_core/tbe/config/";
constexpr const char* kKernels = "/op_impl/ai_core/tbe/kernel/";

using Folders = std::vector<std::string>;

bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

// A path that does not exist stays as it is, for the message that lists what was searched.
std::string Canonical(const std::string& path)
{
    const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), free);
    return real ? real.get() : path;
}

std::string Environment(const char* name)
{
    const char* value = getenv(name);
    return value ? value : "";
}

std::string Trimmed(const std::string& text)
{
    const char* const blank = " \t\r";
    const size_t first = text.find_first_not_of(blank);
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(blank) - first + 1);
}

Folders Split(const std::string& text, char separator)
{
    Folders parts;
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
        end = text.find(separator, start);
        if (std::string part = text.substr(start, end - start); !Trimmed(part).empty()) {
            parts.push_back(part);
        }
    }
    return parts;
}

// Of the library in op_api/lib that holds the address.
std::string PackageOf(const void* address)
{
    Dl_info library;
    if (!dladdr(address, &library)) {
        return "";
    }
    const std::string path = Canonical(library.dli_fname);
    return Canonical(path.substr(0, path.rfind('/')) + "/../..");
}

Folders ByLoadPriority(const std::string& vendors)
{
    const std::string byteOrderMark = "\xEF\xBB\xBF";
    Folders folders;
    std::ifstream config(vendors + "config.ini");
    for (std::string line; std::getline(config, line);) {
        line.erase(0, line.rfind(byteOrderMark, 0) == 0 ? byteOrderMark.size() : 0);
        const size_t equals = line.find('=');
        if (equals != std::string::npos && strcasecmp(Trimmed(line.substr(0, equals)).c_str(), "load_priority") == 0) {
            for (const std::string& vendor : Split(line.substr(equals + 1), ',')) {
                folders.push_back(vendors + Trimmed(vendor));
            }
        }
    }
    return folders;
}

// Its lock is never held while a library loads, because libraries add themselves from their initialisers.
class SearchPath {
public:
    void Use(const std::string& folder) { PutFirst(used_, folder); }
    void Add(const std::string& folder) { PutFirst(added_, folder); }

    // Changes whenever Current may, short of a change on the disk.
    std::string Stamp()
    {
        const std::lock_guard lock(mutex_);
        return Environment("ASCEND_CUSTOM_OPP_PATH") + '\n' + Environment("ASCEND_OPP_PATH") + '\n' +
               std::to_string(changes_);
    }

    Folders Current()
    {
        const std::string opp = Environment("ASCEND_OPP_PATH");
        const Folders prioritised = opp.empty() ? Folders() : ByLoadPriority(opp + "/vendors/");
        const std::lock_guard lock(mutex_);
        Folders all;
        for (const Folders& source : {used_, Split(Environment("ASCEND_CUSTOM_OPP_PATH"), ':'), prioritised, added_}) {
            for (const std::string& folder : source) {
                if (const std::string real = Canonical(folder); std::count(all.begin(), all.end(), real) == 0) {
                    all.push_back(real);
                }
            }
        }
        return all;
    }

private:
    void PutFirst(Folders& folders, const std::string& folder)
    {
        const std::lock_guard lock(mutex_);
        if (folders.empty() || folders.front() != folder) {
            folders.erase(std::remove(folders.begin(), folders.end(), folder), folders.end());
            folders.insert(folders.begin(), folder);
            ++changes_;
        }
    }

    std::mutex mutex_;
    Folders used_;
    Folders added_;
    uint64_t changes_ = 0;
};

SearchPath& TheSearchPath()
{
    static auto* const path = new SearchPath;
    return *path;
}

// Null if the package does not define the type.
std::unique_ptr<PackagedOperator> OperatorIn(const std::string& package, const std::string& type, const Chip& chip)
{
    // In a package for several SoCs, each after the first has a library of its own.
    const std::string folder = package + kHostFolder;
    const std::string own = folder + chip.soc + "/" + kHostLibrary;
    const Library& library = LoadLibrary((Exists(own) ? own : folder + kHostLibrary).c_str(), RTLD_NOW);
    const auto def = library.defs.find(type);
    if (def == library.defs.end()) {
        return nullptr;
    }
    const auto configs = ConfigsOf(library, def->second);
    OPSIM_FAIL_IF(configs.count(chip.soc) == 0, kKernelNotFound,
                  "its OpDef in %s declares [%s], but the chip %s is an %s", package.c_str(),
                  Joined(configs, [](const auto& entry) { return entry.first; }).c_str(), chip.name, chip.soc);
    OPSIM_FAIL_IF(!Exists(package + kConfigs + chip.soc), kKernelNotFound,
                  "%s has no kernels for the chip %s; build it with --soc=%s, or set OPSMATH_SIM_CHIP to another",
                  package.c_str(), chip.name, chip.soc);
    auto found = std::make_unique<PackagedOperator>();
    found->package = package;
    found->kernelFolder = package + kKernels + chip.soc + "/" + type;
    std::ifstream cubeRows(found->kernelFolder + "/cube_rows.txt");
    for (size_t row = 0; cubeRows >> row;) {
        found->rowsThatCountCubes.insert(row);
    }
    found->def = &def->second;
    found->signature = SignatureOf(def->second, configs.at(chip.soc));
    found->functions = library.functions.at(type);
    if (Exists(package + kProtoLibrary)) {
        const auto& functions = LoadLibrary((package + kProtoLibrary).c_str(), RTLD_NOW).functions;
        if (functions.count(type) != 0) {
            Complete(found->functions, functions.at(type));
        }
    }
    return found;
}

// An operator without a kernel, written for whatever chip. Null if the library does not define the type.
const PackagedOperator* BorrowedIn(const std::string& package, const std::string& path, const std::string& type)
{
    static std::mutex mutex;
    static auto* const known = new std::map<std::string, PackagedOperator>;
    const Library& library = LoadLibrary(path.c_str(), RTLD_NOW);
    const auto def = library.defs.find(type);
    if (def == library.defs.end()) {
        return nullptr;
    }
    const std::lock_guard lock(mutex);
    const std::string soc = RequireChip().soc;
    PackagedOperator& found = (*known)[path + type + soc];
    if (found.package.empty()) {
        const auto configs = ConfigsOf(library, def->second);
        const auto config = configs.count(soc) != 0 ? configs.find(soc) : configs.begin();
        found.signature = SignatureOf(def->second, configs.empty() ? ops::OpAICoreConfig() : config->second);
        found.functions = library.functions.at(type);
        found.def = &def->second;
        found.package = package;
    }
    return &found;
}

class Catalogue {
public:
    PackagedOperator& Find(const std::string& type, const Chip& chip)
    {
        const std::string stamp = TheSearchPath().Stamp() + chip.soc;
        const std::lock_guard lock(mutex_);
        if (stamp != stamp_) {
            stamp_ = stamp;
            byType_.clear();
        }
        const auto known = byType_.find(type);
        return known != byType_.end() ? *known->second : *byType_.emplace(type, &Search(type, chip)).first->second;
    }

private:
    PackagedOperator& Search(const std::string& type, const Chip& chip)
    {
        std::string searched;
        for (const std::string& package : TheSearchPath().Current()) {
            const std::string kernels = package + kKernels + chip.soc + "/" + type;
            std::unique_ptr<PackagedOperator>& found = byKernels_[kernels];
            searched += "\n  " + package;
            try {
                if (found || (found = OperatorIn(package, type, chip))) {
                    return *found;
                }
            } catch (const Failure& failure) {
                // Another package must never answer in place of a broken one.
                if (failure.status != kPackageNotFound || Exists(kernels)) {
                    throw;
                }
                searched += Format(" (%s)", failure.what());
            }
        }
        throw Failure(kPackageNotFound,
                      searched.empty() ? "no operator package is installed: source a package's bin/set_env.bash, or "
                                         "set ASCEND_CUSTOM_OPP_PATH to its vendor folder"
                                       : "no package defines this operator; searched:" + searched);
    }

    std::mutex mutex_;
    std::string stamp_;
    std::map<std::string, PackagedOperator*> byType_;
    std::map<std::string, std::unique_ptr<PackagedOperator>> byKernels_;
};

}  // namespace

const Chip& RequireChip()
{
    const Chip* chip = FindChip();
    OPSIM_FAIL_IF(!chip, kRuntimeError, "there is no chip to run on");
    return *chip;
}

PackagedOperator& FindOperator(const std::string& type)
{
    static auto* const catalogue = new Catalogue;
    return catalogue->Find(type, RequireChip());
}

void SayIfAnotherPackageAnswers(const std::string& type, const void* caller)
{
    static std::mutex mutex;
    static auto* const seen = new std::set<std::pair<const void*, const PackagedOperator*>>;
    try {
        const PackagedOperator& found = FindOperator(type);
        const std::lock_guard lock(mutex);
        if (!seen->emplace(caller, &found).second) {
            return;
        }
        const std::string own = PackageOf(caller);
        if (own != found.package && Exists(own + kKernels + RequireChip().soc + "/" + type)) {
            std::fprintf(stderr,
                         "opsmath: %s was called through %s, but runs the kernel of %s, which comes first in the "
                         "search, as with CANN. To run the caller's, put it first in ASCEND_CUSTOM_OPP_PATH\n",
                         type.c_str(), own.c_str(), found.package.c_str());
        }
    } catch (const Failure&) {
        // The call's own search fails too, and reports it.
    }
}

const PackagedOperator& FindInference(const std::string& type)
{
    try {
        return FindOperator(type);
    } catch (const Failure& failure) {
        std::string name = type;
        std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
        for (const std::string& package : TheSearchPath().Current()) {
            const std::string path = package + "/op_proto/borrowed/" + name + ".so";
            if (failure.status == kPackageNotFound && Exists(path)) {
                if (const PackagedOperator* found = BorrowedIn(package, path, type)) {
                    return *found;
                }
            }
        }
        throw;
    }
}

bool PackagedOperator::ReadsValues(size_t input, bool inTiling) const
{
    if (input >= signature.inputs.size()) {
        return false;
    }
    const ParamSpec& param = signature.inputs[input];
    const uint64_t marked = functions.inputsReadByAll | (inTiling ? functions.inputsReadByTiling : 0);
    return (input < 64 && (marked >> input & 1)) || param.passing != ParamSpec::Passing::Tensor ||
           (param.valueDepend != ops::IGNORE && (inTiling || param.dependScope == ops::DependScope::ALL));
}

const Binary& PackagedOperator::BinaryOf(size_t row, uint64_t key)
{
    const std::lock_guard lock(mutex);
    auto& [binary, cube] = binaries[{row, key}];
    if (!binary) {
        const std::string forRow = kernelFolder + Format("/row%zu.so", row);
        const std::string whole = Exists(forRow) ? forRow : kernelFolder + "/all.so";
        const std::string path = IsOnDemand(kernelFolder) ? CompiledOnDemand(kernelFolder, row, key) : whole;
        OPSIM_FAIL_IF(!Exists(path), kKernelNotFound, "the package has no kernel for dtype row %zu in %s", row,
                      kernelFolder.c_str());
        void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
        binary = handle ? static_cast<const KernelBinary*>(dlsym(handle, "opsim_kernel_binary")) : nullptr;
        const std::string cause = binary ? "" : dlerror();
        const bool lacksOurSymbol = cause.find("undefined symbol: _ZN5opsim") != std::string::npos;
        OPSIM_FAIL_IF(!binary, kKernelNotFound, "its kernel cannot be loaded: %s%s", cause.c_str(),
                      lacksOurSymbol ? ". It is for another version of the simulator; build its package again" : "");
        cube = static_cast<const CubeBinary*>(dlsym(handle, "opsim_cube_binary"));
    }
    return binaries[{row, key}];
}

}  // namespace opsim

void opsim_use_package(const char* vendorFolder)
{
    if (vendorFolder) {
        opsim::TheSearchPath().Use(opsim::Canonical(vendorFolder));
    }
}

void opsim_add_package_of(const void* address)
{
    if (const std::string package = opsim::PackageOf(address); !package.empty()) {
        opsim::TheSearchPath().Add(package);
    }
}
