"""Compile the kernels for each instruction-set level, or not at all without a C compiler."""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

sys.path.insert(0, str(Path(__file__).with_name("tools")))
from join_kernels import DIRECTIVES, PACKAGE, find_kernels, join

KERNELS = Path("core/variate/_kernels")
GENERATED = Path("build/variate/_kernels")
# Cython's memoryview support, compiled once instead of into every level.
SHARED_RUNTIME = f"{PACKAGE}.runtime"

# Contraction into fused multiply-adds would break the error-free transformations, and would make
# the bits depend on the level. Without errno and traps, loops with sqrt or a select can use lanes.
# The last two are GCC's alone. It would fuse the loop around a loop of lanes into it, and then lose
# the lanes; and it warns of columns that are only partly filled, and of Cython's error paths.
UNIX_FLAGS = [
    "-O3",
    "-g0",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-Wno-unused-function",  # Cython writes a converter for each struct within a struct.
    "-fno-loop-unroll-and-jam",
    "-Wno-maybe-uninitialized",
]
# These may come from CFLAGS. They reorder sums, and when linking they make the whole process flush
# small numbers to zero.
UNSAFE_FLAGS = {"-Ofast", "-ffast-math", "-funsafe-math-optimizations"}
WIDE_LEVELS = {
    "x86_64_v3": ["-march=x86-64-v3"],
    "x86_64_v4": ["-march=x86-64-v4", "-mprefer-vector-width=512"],
}


class BuildKernels(build_ext):
    """Leaves out what the compiler cannot build: the wide levels, or everything."""

    def finalize_options(self) -> None:
        super().finalize_options()
        # With one job more than cores, two cores share the three levels, and neither waits idle.
        self.parallel = self.parallel or (os.cpu_count() or 1) + 1

    def build_extensions(self) -> None:
        is_unix = self.compiler.compiler_type != "msvc"
        if not self.compiles([]):
            self.warn("no working C compiler: the kernels will run uncompiled")
            self.extensions = []
        self.extensions = self.distribution.ext_modules = [
            extension
            for extension in self.extensions
            if not (flags := extension.extra_compile_args) or (is_unix and self.compiles(flags))
        ]
        if is_unix:
            for command in (self.compiler.compiler_so, self.compiler.linker_so):
                command[:] = [word for word in command if word not in UNSAFE_FLAGS]
            flags = UNIX_FLAGS if self.compiles([*UNIX_FLAGS, "-Werror"]) else UNIX_FLAGS[:-2]
            for extension in self.extensions:
                extension.extra_compile_args += ["-fno-fast-math", *flags]
                extension.libraries = ["m"]
        super().build_extensions()

    def compiles(self, flags: list[str]) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text("#include <Python.h>\n")
            try:
                self.compiler.compile([str(probe)], output_dir=folder, extra_postargs=flags)
            except (CCompilerError, ExecError, PlatformError):
                return False
        return True


def generate(name: str, text: str) -> str:
    """Write a generated file. One that is unchanged keeps its time, and is not compiled again."""
    path = GENERATED / name
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return path.as_posix()


def at_level(unit: Extension, level: str, flags: list[str]) -> Extension:
    """The unit's C file again, under the name of one level."""
    source = f'#define PyInit_unit PyInit_unit_{level}\n#include "unit.c"\n'
    return Extension(
        f"{unit.name}_{level}",
        [generate(f"unit_{level}.c", source)],
        depends=unit.sources,
        extra_compile_args=list(flags),
    )


def translate(*extensions: Extension, **options: str) -> list[Extension]:
    from Cython.Build import cythonize

    return cythonize(
        list(extensions),
        include_path=["build", "core"],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED_RUNTIME,
        **options,
    )


if __name__ == "__main__":
    code, declarations = join(KERNELS, find_kernels(KERNELS))
    generate("unit.pxd", declarations)
    (unit,) = translate(Extension(f"{PACKAGE}.unit", [generate("unit.py", code)]))
    levels = [at_level(unit, *level) for level in {**WIDE_LEVELS, "baseline": []}.items()]
    small_modules = translate(
        Extension(f"{PACKAGE}.processor", [(KERNELS / "processor.py").as_posix()]),
        Extension(SHARED_RUNTIME, [(GENERATED / "runtime.c").as_posix()]),
        build_dir="build",
    )
    setup(cmdclass={"build_ext": BuildKernels}, ext_modules=[*levels, *small_modules])
