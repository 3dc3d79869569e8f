"""Extra-P's command lines, given to both programs."""

import contextlib
import io
import itertools
import math
import re
from pathlib import Path

import pytest
from support import ask, fails, run
from writers import extrap

pytestmark = [pytest.mark.release_only, pytest.mark.filterwarnings("ignore")]

NUMBER = re.compile(r"(?<![\w.])(\d+\.?\d*(?:[eE][-+]?\d+)?)")
SIZES = (4, 8, 16, 32, 64)


def theirs(*args):
    from extrap.extrap import extrapcmd

    with contextlib.redirect_stdout(io.StringIO()) as printed:
        extrapcmd.main([*map(str, args), "--disable-progress"])
    return printed.getvalue()


def words(text):
    return [
        pytest.approx(float(w), rel=1e-6, abs=1e-9) if i % 2 else w
        for i, w in enumerate(NUMBER.split(text))
    ]


def same(*args):
    assert words(run("model", *args, "--method", "extrap").stdout) == words(theirs(*args))


def one():
    formulas = extrap.random_formulas(12, seed=1) | {
        "main->falls": lambda p: 3 + 100 / p,
        "odd": lambda p: 5 + p**1.4,
    }
    formulas = {"main": lambda p: 7} | formulas
    ordered = dict(sorted(formulas.items(), key=lambda item: not item[0].startswith("main")))
    return extrap.text(Path("one.txt"), "p", extrap.measure(ordered, [(p,) for p in SIZES], 0.01))


def several(count):
    formulas = {
        "product": lambda *x: 5 + math.prod(x),
        "sum": lambda *x: 5 + sum(v * v for v in x),
        "mixed": lambda *x: 5 + 9 * x[0] + x[0] * x[1],
        "first": lambda *x: 5 + x[0],
    }
    points = list(itertools.product(SIZES, repeat=count))
    return extrap.text(Path("several.txt"), "xyz"[:count], extrap.measure(formulas, points, 0.02))


def segmented():
    formulas = {
        "shared": lambda p: min(p * p, 30 + p),
        "jump": lambda p: 5 + p if p < 6 else 9 * p * p,
    }
    return extrap.text(
        Path("two.txt"), "p", extrap.measure(formulas, [(p,) for p in range(1, 12)], 0.001)
    )


@pytest.mark.parametrize(
    "options",
    [
        "basic",
        "refining",
        "refining --options allow_log_terms=False",
        "basic --options allow_log_terms=False",
        "basic --options allow_negative_exponents=True",
        "basic --options use_crossvalidation=False compare_with_RSS=True",
        "basic --options poly_exponents=1,2 log_exponents=1",
        "basic --options poly_exponents=-1,3 log_exponents=0,1 force_combination_exponents=True",
        "basic --options poly_exponents=4 retain_default_exponents=True",
        "basic --options minimum_term_contribution=0.9",
    ],
)
def test_modelers_of_one_parameter(options):
    same("--text", one(), "--print", "all", "--modeler", *options.split())


def test_the_segmented_modeler():
    same("--text", segmented(), "--print", "all", "--modeler", "segmented")


@pytest.mark.parametrize(
    ("count", "options"),
    [
        (2, ""),
        (3, ""),
        (2, "--measure median"),
        (2, "--options single_parameter_point_selection=smallest"),
        (2, "--options allow_combinations_of_sums_and_products=False compare_with_RSS=True"),
        (2, "--options #spm=Basic #spo=poly_exponents=1,3"),
    ],
)
def test_several_parameters(count, options):
    same(
        "--text", several(count), "--print", "all", "--modeler", "multi-parameter", *options.split()
    )


@pytest.mark.parametrize(
    "form",
    [
        "functions",
        "functions-python",
        "callpaths",
        "metrics",
        "parameters",
        "{callpath} {?metric}: {model} {{{smape:.3f} {rss:>12.2e} {rrss} {re:.1%} {ar2}}} .",
        "{parameters} {points} {measurements}",
        r"{parameters: sep:'\t'; format:'<{parameter}>'}",
        "{points: sep:';'; format:'[{point: sep:'/'; format:'{parameter}={coordinate}'}]'}",
        "{measurements: sep:' '; format:'{point} {mean:.3f} {median} {std:.2E} {min} {max}'}",
    ],
)
def test_printing(form):
    same("--text", several(2), "--print", form)


def test_measure_counts_with_one_parameter_too():
    file = extrap.text(Path("in"), "p", {("a", "time"): {(p,): [p, 2 * p, 9 * p] for p in SIZES}})
    for measure, factor in (("mean", 4), ("median", 2), ("minimum", 1), ("maximum", 9)):
        (row,) = ask("model", file, "--method", "extrap", "--measure", measure, "--predict", "100")
        assert row["predictions"][0]["value"] == pytest.approx(100 * factor)


@pytest.mark.parametrize("case", ["one", "several", "segmented", "bayes"])
def test_extra_p_opens_a_saved_experiment_and_the_reverse(case):
    file = {"one": one, "several": lambda: several(2), "segmented": segmented, "bayes": one}[case]()
    options = {"segmented": ["--modeler", "segmented"], "bayes": []}.get(
        case, ["--method", "extrap"]
    )
    form = ["--print", "{callpath} {measurements} {model} {rss}"]
    printed = run(
        "model", file, *options, *form, "--save-experiment", "ours", "--out", "copy"
    ).stdout
    assert Path("copy").read_text() == printed
    stored = theirs("--experiment", "ours.extra-p", *form).split("Modeler: New model\n")[1]
    assert words(stored.strip()) == words(printed.strip())

    theirs("--text", file, "--save-experiment", "theirs.extra-p")
    again = ["--method", "extrap", "--print", "all"]
    assert words(run("model", "theirs.extra-p", *again).stdout) == words(
        run("model", file, *again).stdout
    )


@pytest.mark.parametrize("scaling", ["weak", "weak_threaded", "strong"])
def test_real_cube_folders(corpus, scaling):
    folder = corpus.parent / "modelling/cube/simple_threaded"
    options = [
        "--cube",
        folder,
        "--scaling",
        scaling,
        "--print",
        "{metric} {callpath} {measurements: sep:' '}",
    ]

    def times(text):
        """Extra-P has no model where a report stores nothing; here that is a time of 0."""
        lines = [x for x in text.splitlines() if x.startswith("time ") and "main->zero " not in x]
        return words("\n".join(sorted(lines)))

    assert times(run("model", *options, "--method", "extrap").stdout) == times(theirs(*options))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--modeler", "adaptive"], "'adaptive' is not supported"),
        (["--options", "allow_logs=1"], "allow_log_terms"),
        (["--options", "allow_log_terms=maybe"], "takes true or false"),
        (["--modeler", "basic", "--method", "bayes"], "belong to --method extrap"),
        (["--print", "{modle}"], "no placeholder {modle}"),
        (["--print", "{model"], "without its partner"),
        (["--print", "{rss:%n}"], "not a format for a number"),
    ],
)
def test_bad_options(options, message):
    assert message in fails("model", one(), *options)
