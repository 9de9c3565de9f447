"""Seeded random trees of modulefiles, and sequences of commands to try on them."""

import random
from dataclasses import dataclass, field
from pathlib import Path

APPLICATIONS = ["fftw", "hdf5", "netcdf", "Boost", "gromacs", "lammps", "R", "python", "cmake", "bio/blast"]
VERSIONS = ["1.2", "1.2.3", "1.10", "2.0", "2.0.1-mt", "3", "12.1", "2023a", "2023b"]


@dataclass
class Tree:
    root: Path
    is_lua: bool
    rng: random.Random
    # For each module, the modules that lead to it and then its own name.
    routes: list[list[str]] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)

    @property
    def top(self) -> Path:
        return self.root / "top"

    def write(self, folder: Path, route: list[str], lua: str = "") -> None:
        path = folder / (route[-1] + (".lua" if self.is_lua else ""))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(lua if self.is_lua else "#%Module\n")
        self.routes.append(route)

    def add_applications(self, folder: Path, parents: list[str], count: int) -> None:
        for name in self.rng.sample(APPLICATIONS, count):
            versions = self.rng.sample(VERSIONS, self.rng.randint(1, 3))
            for version in versions:
                self.write(folder, [*parents, f"{name}/{version}"])
            if self.is_lua and self.rng.random() < 0.2:
                self.write(folder, [*parents, f"{name}/.0.9"])
            if not parents and self.rng.random() < 0.4:
                self.add_symbol(folder, name, versions[0], self.rng.choice(["default", "stable"]))

    def add_symbol(self, folder: Path, name: str, version: str, symbol: str) -> None:
        if self.is_lua:
            (folder / name / ".modulerc.lua").write_text(f'module_version("{name}/{version}", "{symbol}")\n')
        else:
            (folder / name / ".modulerc").write_text(f"#%Module\nmodule-version {name}/{version} {symbol}\n")
        self.aliases.append(f"{name}/{symbol}")

    def add_level(self, folder: Path, parents: list[str], levels: list[tuple[str, list[str]]]) -> None:
        """Adds compilers or MPIs, each with a folder of its own."""
        (family, names), *deeper = levels
        for name in self.rng.sample(names, len(names) - 1):
            route = [*parents, name]
            inner = self.root / "-".join(route).replace("/", "_")
            self.write(folder, route, f'family("{family}")\nprepend_path("MODULEPATH", "{inner}")\n')
            self.add_applications(inner, route, self.rng.randint(1, 3))
            if deeper:
                self.add_level(inner, route, deeper)


def make(root: Path, seed: int, is_lua: bool, is_hierarchy: bool) -> Tree:
    tree = Tree(root, is_lua, random.Random(seed))
    tree.add_applications(tree.top, [], 3 if is_hierarchy else 7)
    tree.write(tree.top, ["tools"])
    if is_hierarchy:
        compilers = ("compiler", ["gcc/9.4", "gcc/12.2", "gcc/13.1", "intel/2023.1"])
        tree.add_level(tree.top, [], [compilers, ("mpi", ["openmpi/4.1", "openmpi/5.0", "mpich/4.2"])])
        oldest = next(route[0] for route in sorted(tree.routes, reverse=True) if route[0].startswith("gcc/"))
        if tree.rng.random() < 0.5:
            tree.add_symbol(tree.top, "gcc", oldest.removeprefix("gcc/"), "default")
        toolchain = tree.rng.choice([route for route in tree.routes if len(route) == 3])[:2]
        tree.write(tree.top, ["foss/2024a"], "".join(f'load("{name}")\n' for name in toolchain))
        tree.routes += [["foss/2024a", route[2]] for route in tree.routes if route[:2] == toolchain and route[2:]]
    return tree


def spelled(tree: Tree, full_name: str) -> str:
    """A module as somebody might type it, rightly or not."""
    name = full_name.rpartition("/")[0] or full_name
    spellings = {
        full_name: 24,
        name: 8,
        full_name.rpartition(".")[0] or full_name: 3,
        f"{name}/{tree.rng.choice(VERSIONS)}": 1,
        full_name[:-1]: 1,
        name.swapcase(): 1,
        tree.rng.choice(tree.aliases or [name]): 1,
    }
    return tree.rng.choices(list(spellings), list(spellings.values()))[0]


def sequence(tree: Tree) -> list[str]:
    rng = tree.rng
    names = [spelled(tree, name) for name in rng.choice(tree.routes) if rng.random() < 0.9] or ["tools"]
    cut = rng.randrange(len(names))
    verbs = ["module load", "module add", "ml"]
    lines = [f"{rng.choice(verbs)} {' '.join(part)}" for part in (names[:cut], names[cut:]) if part]
    other = spelled(tree, rng.choice(tree.routes)[0])
    loaded = rng.choice(names[: cut or 1]).rpartition("/")[0] or names[0]
    extras = ["module purge", f"module unload {loaded}", f"module swap {loaded} {other}", f"ml -{loaded} {other}"]
    if rng.random() < 0.5:
        lines.insert(rng.choice([1, 1, 0]), rng.choice([*extras, f"module load {other}"]))
    return lines
