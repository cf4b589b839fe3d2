// Turns the reports of AddressSanitizer into findings, in a process that has it; see opsim/host_checks.h.
#include <cstdlib>
#include <cstring>

#include "core/text.h"
#include "host/findings.h"

#define OPSIM_FROM_LIBASAN extern "C" __attribute__((weak))
OPSIM_FROM_LIBASAN void __asan_set_error_report_callback(void (*callback)(const char*));
OPSIM_FROM_LIBASAN const char* __asan_get_report_description();
OPSIM_FROM_LIBASAN void* __asan_get_report_address();
OPSIM_FROM_LIBASAN int __asan_get_report_access_type();
OPSIM_FROM_LIBASAN size_t __asan_get_report_access_size();
OPSIM_FROM_LIBASAN const char* __asan_locate_address(void* address, char* name, size_t nameSize, void** begin,
                                                     size_t* size);
OPSIM_FROM_LIBASAN int __asan_address_is_poisoned(const volatile void* address);
OPSIM_FROM_LIBASAN int __sanitizer_get_ownership(const volatile void* address);
OPSIM_FROM_LIBASAN void __interceptor_free(void* block);
OPSIM_FROM_LIBASAN void* __interceptor_realloc(void* block, size_t size);

namespace opsim::asan {

constexpr HostRule kLifetime{"host-use-after-free",
                             "keep no pointer to a local, to a temporary, or into a vector that has grown since"};
constexpr HostRule kOther{"host-memory-error", "check the pointers and the size that this line passes on"};

void OnReport(const char*)
{
    const std::string kind = __asan_get_report_description();
    const size_t bytes = __asan_get_report_access_size();
    if (bytes == 0) {
        EndWithHostFinding(kind == "double-free" ? kLifetime : kOther, "AddressSanitizer reports " + kind);
    }
    void* address = __asan_get_report_address();
    char name[64] = "";
    void* begin = nullptr;
    size_t size = 0;
    __asan_locate_address(address, name, sizeof(name), &begin, &size);
    std::string what =
        Format("%s: a %s of %zu bytes", kind.c_str(), __asan_get_report_access_type() ? "write" : "read", bytes);
    if (size != 0) {
        const std::string object = name[0] != '\0' ? Format("'%s'", name) : "a block";
        what += Format(" reaches byte %td of %s, which has %zu",
                       static_cast<char*>(address) - static_cast<char*>(begin), object.c_str(), size);
    }
    EndWithHostFinding(kind.find("use-after") == std::string::npos ? kHostOutOfBounds : kLifetime, what);
}

[[maybe_unused]] const bool kListens =
    __asan_set_error_report_callback && (__asan_set_error_report_callback(&OnReport), true);

// What strdup and the like return is the C library's.
bool Owns(void* block) { return !block || __sanitizer_get_ownership(block) || __asan_address_is_poisoned(block); }

extern "C" void opsim_asan_free(void* block) { Owns(block) ? __interceptor_free(block) : free(block); }

extern "C" void* opsim_asan_realloc(void* block, size_t size)
{
    return Owns(block) ? __interceptor_realloc(block, size) : realloc(block, size);
}

}  // namespace opsim::asan
