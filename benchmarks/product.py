"""Time the whole product as users meet it: `python -m benchmarks.product [PART]...`"""

import click

from benchmarks import everything, load, measuring, versus

PARTS = {
    "app": versus.in_browser,
    "square": versus.on_square_tables,
    "script": lambda _: versus.on_command_line(),
    "launch": versus.launch,
    "everything": everything.time_everything,
    "users": load.ten_users,
    "uploads": load.repeated_uploads,
    "largest": load.largest_file,
    "downloads": load.three_downloads,
    "saving": load.large_saved_analysis,
    "unwanted": load.unwanted_work,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    with measuring.chromium() as browser:
        for part in parts or PARTS:
            PARTS[part](browser)


if __name__ == "__main__":
    main()
