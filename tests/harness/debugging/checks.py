"""Steps through a program, and holds its debug information to what really happens."""

from collections import Counter

from harness.debugging.annotated import SOURCE, Annotated
from harness.debugging.dwarf import Program, evaluate
from harness.debugging.stepper import steps
from harness.platforms import PLATFORMS, RUNTIME
from harness.random_ir import inputs
from harness.random_ir.runner import driver_object
from harness.tools import run

# An exclusive store always fails after a step. QEMU's Xtensa core lacks high multiplies, and would trap.
OPTIONS = {"aarch64": {"mattr": "+lse"}, "esp8266": {}, "esp32": {"mattr": "-mul32high"}}


def linked(name, objects, folder, relax=False):
    """At fixed addresses."""
    if name != "aarch64":
        return PLATFORMS[name].link(objects, folder, relax)
    run("aarch64-linux-gnu-gcc", "-no-pie", *objects, "-lm", "-latomic", "-o", folder / "program")
    return folder / "program"


def unwound_steps(name, path, program):
    """The steps of a program. At each, unwinding must find what the function was called with."""
    for state, activation, returned in steps(PLATFORMS[name].emulator(), name, path, list(program.functions)):
        right = activation.cfa, activation.return_address, {n: activation.entry[n] for n in state.preserved}
        assert program.unwind(state) == right, f"unwinding from {state.pc:#x} in {path}"
        yield state, activation, returned


def check_random_functions(name, level, seed, count, folder, as_object, version=5):
    """Whatever is shown at a stop must be so at one run of its line. Gives counts of what has been checked."""
    platform, module = PLATFORMS[name], Annotated(seed, count, name, inputs.memories(seed)[:1], version)
    (folder / "random.ll").write_text(module.text)
    logging = platform.build(module.logging, folder, "logging", level=0, verify=False, **OPTIONS[name])
    helpers = [driver_object(name), platform.build_with_gcc(RUNTIME / "notes.c", folder)]
    truth = module.truth(run(*platform.emulator(), linked(name, [logging, *helpers], folder)).stdout)
    anywhere = [variables for runs in truth.values() for variables in runs]

    build = platform.build_object if as_object else platform.build
    path = linked(name, [build(module.text, folder, level=level, **OPTIONS[name]), driver_object(name)], folder)
    program, counts = Program(path, SOURCE), Counter()
    for state, activation, returned in unwound_steps(name, path, program):
        for pc in [state.pc - 1, state.pc] if returned else [state.pc]:  # The first is what a caller's frame shows.
            shown = {
                variable: evaluate(operations, state, activation, module.sizes[variable])
                for variable, operations in program.variables_at(pc)
            }
            line = program.line_at(pc)
            candidates = truth[line] if line and as_object else anywhere  # GNU as leaves out the rows of line 0.
            assert not shown or any(_agrees(shown, variables) for variables in candidates), (
                f"at {pc:#x} in {path}, line {line}: {_differences(shown, candidates)}"
            )
            counts.update(stops=1, values=len(shown))
    return counts


def _agrees(shown, variables):
    for name, (value, mask) in shown.items():
        right, known = variables.get(name, (0, 0))
        if mask & ~known or (value ^ right) & mask:
            return False
    return True


def _differences(shown, candidates):
    """From the run that is nearest to what is shown."""
    found = [
        [
            f"{name} is {bits[0]:#x} under {bits[1]:#x}, not {variables.get(name, (0, 0))[0]:#x}"
            for name, bits in shown.items()
            if not _agrees({name: bits}, variables)
        ]
        for variables in candidates
    ]
    return min(found, key=len, default="the line never ran")
