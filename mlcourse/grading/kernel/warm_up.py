"""Do once, before forking, the slow things that libraries do on first use."""

import sys

from mlcourse.grading.kernel.shell import Shell


def warm_up(shell: Shell) -> None:
    pandas, pyplot = sys.modules.get("pandas"), sys.modules.get("matplotlib.pyplot")
    if pandas:
        pandas.set_option("display.max_columns", 20)  # as it does itself in Jupyter's kernel
    if metrics := sys.modules.get("sklearn.metrics"):
        metrics.pairwise_distances_argmin([[0.0]], [[0.0]])  # finds the loaded thread pools
    for _ in range(2):
        if pandas:
            table = pandas.DataFrame({"x": [0.5, None], "y": [1, 2], "name": ["a", "b"]})
            shell.outputs.display(shell.represent(table.dropna()))
        if pyplot:
            axes = pyplot.subplots()[1]
            axes.plot([0, 1], label="line")
            if pandas and "pandas.plotting._matplotlib" in sys.modules:
                table.plot.scatter("x", "y", ax=axes)
            axes.set(title="Title", xlabel="x", ylabel="y")
            axes.legend()
            shell.draw_figures()
