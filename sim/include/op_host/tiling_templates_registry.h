// Several tiling classes for one operator, tried from the lowest priority number up until one applies.
#pragma once

#include <map>
#include <vector>

#include "tiling_base.h"

namespace opsim {

class TilingRegistry {
public:
    using Factory = std::unique_ptr<Ops::Base::TilingBaseClass> (*)(gert::TilingContext*);
    using Templates = std::map<int32_t, Factory>;

    // Hidden, so that each package has its own.
    __attribute__((visibility("hidden"))) static TilingRegistry& GetInstance()
    {
        static TilingRegistry registry;
        return registry;
    }

    ge::graphStatus DoTilingImpl(gert::TilingContext* context);
    ge::graphStatus DoTilingImpl(gert::TilingContext* context, const std::vector<int32_t>& priorities);
    const Templates& GetTilingTemplates(const std::string& type) const;

    // `type` may have its quotes, as the macros of some repositories pass it.
    template <typename Class>
    bool Add(const char* type, int32_t priority, bool forThisChip = true)
    {
        return forThisChip && Add(type, priority, [](gert::TilingContext* context) {
                   return std::unique_ptr<Ops::Base::TilingBaseClass>(new Class(context));
               });
    }

    template <typename Chips, typename Chip>
    static bool Includes(const Chips& chips, Chip chip)
    {
        if constexpr (std::is_scalar_v<Chips>) {
            return static_cast<int32_t>(chips) == static_cast<int32_t>(chip);
        } else {
            for (const auto& each : chips) {
                if (Includes(each, chip)) {
                    return true;
                }
            }
            return false;
        }
    }

private:
    bool Add(const char* type, int32_t priority, Factory factory);

    std::map<std::string, Templates> templates_;
};

}  // namespace opsim

// Classes for other chips are never added, so the registries by SoC and by architecture are the same one.
OPSIM_IN_EACH_REPOSITORY(using opsim::TilingRegistry; using TilingRegistryNew = TilingRegistry;
                         using TilingRegistryArch = TilingRegistry;)

#define OPSIM_ADD_TILING_TEMPLATE(type, Class, ...)        \
    [[maybe_unused]] static const bool OPSIM_UNIQUE_NAME = \
        opsim::TilingRegistry::GetInstance().Add<Class>(type, __VA_ARGS__)

#define REGISTER_OPS_TILING_TEMPLATE(type, Class, priority) OPSIM_ADD_TILING_TEMPLATE(#type, Class, priority)
#define REGISTER_TILING_TEMPLATE REGISTER_OPS_TILING_TEMPLATE
#define REGISTER_TILING_TEMPLATE_WITH_SOCVERSION(type, Class, socs, priority) \
    OPSIM_ADD_TILING_TEMPLATE(#type, Class, priority,                         \
                              opsim::TilingRegistry::Includes(socs, platform_ascendc::SocVersion::ASCEND910B))
#define REGISTER_TILING_TEMPLATE_NEW REGISTER_TILING_TEMPLATE_WITH_SOCVERSION
#define REGISTER_TILING_TEMPLATE_WITH_ARCH(type, Class, architectures, priority) \
    OPSIM_ADD_TILING_TEMPLATE(#type, Class, priority, opsim::TilingRegistry::Includes(architectures, NpuArch::DAV_2201))
