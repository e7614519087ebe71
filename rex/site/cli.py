"""The `rex` command. Each verb is a Django management command."""

import gc
import io
import os
import sys

VERBS = {
    "serve": "start the site, and import a folder if one is given",
    "import": "add a folder, an archive or a file to a collection",
    "describe": "measure files and print JSON, storing nothing",
    "export": "print a collection's descriptors as a table",
    "similar": "print the nearest hands to each document, or to a file",
    "hands": "sort a collection into hands, without labels",
    "identify": "name the writers of the unlabelled documents",
    "compare": "weigh questioned handwriting against known handwriting",
    "verify": "judge questioned signatures against known ones",
    "reproduce": "check a case archive, and compute its figures again",
    "evaluate": "measure error rates on a labelled collection or set of signatures",
    "backup": "write everything to one file, while Rex is running or not",
    "restore": "fill an empty installation from a backup",
    "doctor": "check every original against its hash, and rebuild what is derived",
    "worker": "do jobs for a shared installation",
    "invite": "print a link that makes an account",
}
DJANGO_VERBS = ("check", "migrate", "makemigrations")  # They open the database by themselves.
INTERRUPTED_STATUS = 130  # 128 + SIGINT, as shells report Ctrl-C


def configure() -> None:
    """Set up the process's environment. Call it before numpy, OpenCV or the settings are loaded."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "rex.site.settings"
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # Meant for another project, they would override Rex's own broker.
    # Pages already run one to a core, and thread pools within them only compete.
    for name in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    # The default has the collector walk numba's objects a hundred times while they load.
    gc.set_threshold(50_000, 20, 20)


def make_data_folder() -> None:
    """Create the data folder if it is missing, for this user alone to read."""
    from django.conf import settings

    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)


def _print_help() -> None:
    print("usage: rex VERB [options]\n\nBrowse, rank and measure handwriting.\n")
    for verb, purpose in VERBS.items():
        print(f"  {verb:10}{purpose}")
    print("\n`rex VERB --help` lists a verb's options. REX_DATA_DIR is where Rex keeps data.")


def main() -> None:
    """Run the verb on the command line. Help and the version are printed without loading Django."""
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        _print_help()
        return
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("rex-handwriting"))
        return
    configure()
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows is not UTF-8 by default.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    from django.core.management import execute_from_command_line

    if arguments[0] in DJANGO_VERBS:
        make_data_folder()
    try:
        execute_from_command_line(["rex", *arguments])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_STATUS)
    except BrokenPipeError:  # `rex export NAME | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    finally:
        gc.freeze()  # This spares the collector a last walk over every object at exit.
