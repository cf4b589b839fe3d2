# What all Atlas A2 chips share. Every figure has a value and its source.
soc: {value: ascend910b, source: "CANN 8.1.RC1 platform_config/Ascend910B*.ini"}
system_counter_mhz: {value: 50, source: "Ascend C manual, GetSystemCycle"}
ub_bytes: {value: 196608, source: "CANN 8.1.RC1 platform_config/Ascend910B*.ini"}
ub_bytes_reported: {value: 196352, source: "asc-devkit, PlatformAscendC::GetCoreMemSize"}
system_workspace_bytes: {value: 16777216, source: "asc-devkit, PlatformAscendC::GetLibApiWorkSpaceSize"}
task_timeout_seconds: {value: 1091, source: "CANN runtime manual, execution control"}
