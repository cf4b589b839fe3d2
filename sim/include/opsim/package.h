// Telling the simulator where operator packages are, and asking what a library defines.
#pragma once

extern "C" {

// Searches the package that holds the library at this address, after those that the environment names.
void opsim_add_package_of(const void* address);

// Searches this vendor folder before all others.
void opsim_use_package(const char* vendorFolder);

// The library's OpDefs and tiling structs as JSON, or {"error": ...}; valid until the next call on this thread.
const char* opsim_describe(const char* libraryPath);
}
