// What the checks share.
#include "checks/check.h"

namespace opsim {
namespace {

bool IsWritable(const Region& region)
{
    return region.role == Region::Role::Output || region.role == Region::Role::Workspace;
}

void Locate(Finding& finding, std::string object, uint64_t start, Range bytes)
{
    finding.object = std::move(object);
    if (static_cast<int64_t>(bytes.end - bytes.begin) > 0) {
        finding.bytes = Range{bytes.begin - start, bytes.end - start};
    }
}

}  // namespace

WritableMemory::WritableMemory(const Launch& launch)
{
    parts_.reserve(launch.regions.size());
    for (const Region& region : launch.regions) {
        if (IsWritable(region) && region.bytes > 0) {
            parts_.push_back(ExtentOf(region));
            continue;
        }
        Range part{UINT64_MAX, 0};
        for (const Region& alias : launch.regions) {
            const Range common = Common(ExtentOf(region), ExtentOf(alias));
            if (IsWritable(alias) && !IsEmpty(common)) {
                part = {Min(part.begin, common.begin), Max(part.end, common.end)};
            }
        }
        parts_.push_back(part);
    }
}

Finding AboutOperand(const Core& core, const Rule& rule, CallSite at, std::string what, const Address& address,
                     Range bytes, std::optional<CallSite> other)
{
    Finding finding{&rule, at, std::move(what), {}, {}, other};
    if (const Buffer* buffer = core.BufferOf(address)) {
        Locate(finding, core.NameOfBuffer(address.owner), buffer->offset, bytes);
    } else if (const Region* region = RegionOf(core.launch(), address)) {
        Locate(finding, region->name, ExtentOf(*region).begin, bytes);
    } else if (IsLocal(address.space)) {
        Locate(finding, Format("the %s", core.kind().MemoryOf(address.space).name), 0, bytes);
    }
    return finding;
}

Finding AboutGlobal(const Launch& launch, const Rule& rule, CallSite at, std::string what, Range bytes, CallSite other)
{
    Finding finding{&rule, at, std::move(what), {}, {}, other};
    for (const Region& region : launch.regions) {
        if (IsWritable(region) && Meet(ExtentOf(region), bytes)) {
            Locate(finding, region.name, ExtentOf(region).begin, Common(ExtentOf(region), bytes));
            break;
        }
    }
    return finding;
}

}  // namespace opsim
