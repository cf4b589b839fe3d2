#include "trace/sites.h"

#include "core/text.h"

namespace opsim {

uint32_t SiteTable::NumberOf(const char* name, SourceLine at, const void* code)
{
    const Locked locked(monitor_);
    const auto [entry, added] = numbers_.try_emplace({name, at.file, at.line, code}, numbers_.size());
    if (added) {
        const auto [library, offset] = PlaceInLibrary({code});
        json_ += Format("%s[%s,%s,%u,%s,%lu]", entry->second == 0 ? "" : ",", JsonString(name).c_str(),
                        JsonString(at.file).c_str(), at.line, JsonString(library).c_str(), offset);
    }
    return entry->second;
}

}  // namespace opsim
