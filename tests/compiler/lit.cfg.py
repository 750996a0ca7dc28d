"""Tests of falx++, the code generator and the tools, through their command lines."""

import os

import lit.formats

build = lit_config.params["build"]
cuda = lit_config.params["cuda"]

config.name = "Falx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".test"]
config.excludes = ["inputs"]
config.test_exec_root = os.path.join(build, "tests", "compiler")
config.environment["PATH"] = os.pathsep.join(
    [f"{build}/bin", f"{build}/lib/falx", lit_config.params["llvm"], cuda, os.environ["PATH"]]
)
config.environment["FALX_CACHE_DIR"] = os.path.join(build, "cache")
config.substitutions.append(("%build", build))
if cuda:
    config.available_features.add("cuda")
