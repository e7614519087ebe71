"""Find what each installed app declares about itself, so that the site need not name any app."""

from importlib import import_module
from types import ModuleType

from django.apps import apps
from django.utils.module_loading import module_has_submodule

LIBRARY_APPS = ("django.", "rest_framework", "drf_")  # Their modules mean something else.


def app_modules(name: str) -> list[ModuleType]:
    """Import the module of that name, such as `permissions`, from each app that has one."""
    return [
        import_module(f"{app.name}.{name}")
        for app in apps.get_app_configs()
        if not app.name.startswith(LIBRARY_APPS) and module_has_submodule(app.module, name)
    ]
