"""Sends the work units of `fgh tiles solve --workers` to a Dask cluster.

    fgh tiles solve BOARD --workers 'python3 dask_workers.py SCHEDULER [OPTION]...'

SCHEDULER is an address such as tcp://127.0.0.1:8786. Each task runs `fgh work OPTION...` on one
unit, so every worker needs `fgh` on its PATH.
"""

import signal
import subprocess
import sys

from distributed import Client, as_completed


def work(unit: str, options: tuple[str, ...]) -> str:
    command = ["fgh", "work", *options]
    run = subprocess.run(command, input=unit, capture_output=True, text=True)
    if run.returncode != 0:
        raise RuntimeError(f"fgh work ended with {run.returncode}: {run.stderr or run.stdout}")
    return run.stdout


def main(scheduler: str, *options: str) -> None:
    # fgh ends a round by SIGTERM. Leaving the client in order cancels the tasks that still wait.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    with Client(scheduler) as client:
        # Early units go first, since a solution counts only once all before it are answered.
        futures = [
            client.submit(work, unit, options, pure=False, retries=2, priority=-index)
            for index, unit in enumerate(sys.stdin)
        ]
        for future in as_completed(futures):
            try:
                result = future.result()
            except Exception as error:
                # fgh sends the unit again in the next round.
                print(f"warning: {error}", file=sys.stderr)
            else:
                # If fgh has been killed this fails, which cancels the other tasks too.
                print(result, end="", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
