"""Tests of falx++, the code generator and the tools, through their command lines."""

import ctypes.util
import os
import platform
import shutil
import subprocess
from pathlib import Path

import lit.formats

build = lit_config.params["build"]
cuda = lit_config.params["cuda"]

config.name = "Falx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".ll", ".test"]
config.excludes = [
    "inputs",
    "device",
    "drivers",
    "fuzz",
    "generated",
    "lint",
    "mkl",
    "programs",
    "stress",
    "support",
    "unit",
]
config.test_exec_root = os.path.join(build, "tests", "lit")
config.environment["PATH"] = os.pathsep.join(
    [f"{build}/bin", f"{build}/lib/falx-2", lit_config.params["llvm"], cuda, os.environ["PATH"]]
)
config.environment["FALX_CACHE_DIR"] = os.path.join(build, "cache")
config.environment["FALX_VERIFY_IR"] = "1"
config.environment["FALX_TEST_EFFORT"] = os.environ.get("FALX_TEST_EFFORT", "1")
config.substitutions.append(("%build", build))

# After %mocks, the only drivers are the mocks, with no devices until their variables list some.
drivers = f"{build}/tests/drivers/mock"
only_mocks = f"LD_LIBRARY_PATH={drivers} OCL_ICD_VENDORS={drivers} OCL_ICD_PLATFORM_SORT=none"
config.substitutions.append(("%mocks", f"export {only_mocks} MOCK_CUDA=none"))

features = {
    "amd": lit_config.params["amd"] == "1",
    "avx2": " avx2 " in Path("/proc/cpuinfo").read_text(),
    "build-tools": os.path.exists(f"{build}/build_tools/bin/meson"),
    "cuda": cuda,
    "math-libraries": os.path.exists("/usr/include/eigen3") and os.path.exists("/usr/include/glm"),
    "mounts": subprocess.run("unshare -rm true", shell=True, check=False, capture_output=True).returncode
    == 0,
    "mpi": os.path.exists(f"{build}/examples/halo_exchange"),
    "pocl": os.path.exists("/etc/OpenCL/vendors/pocl.icd"),
    "spirv-val": shutil.which("spirv-val"),
    "real-hip": ctypes.util.find_library("amdhip64"),
    "x86-64": platform.machine() == "x86_64",
    "processors-0-and-1": {0, 1} <= os.sched_getaffinity(0),
}
config.available_features.update(name for name, present in features.items() if present)
