"""Turns LOCAL_MODEL into a GGUF file on this disk, fetching and converting it the first time."""

import hashlib
import logging
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from filelock import FileLock
from huggingface_hub import constants as hub_constants
from huggingface_hub import errors as hub_errors
from huggingface_hub.utils.tqdm import tqdm as hub_tqdm

from adapters.models import host
from adapters.models.config import TRIAL_MODEL, EmbeddedConfig
from adapters.models.conversion import convert, converted_size, require_convertible
from core.errors import SetupError

log = logging.getLogger(__name__)

PREFERRED = ("Q4_K_M", "Q4_0", "Q5_K_M", "Q8_0")
_CONVERTING = "The model is being converted for this machine, this once."
_HUB_NAME = r"(?:hf\.co/)?(?P<repo>\w[\w.-]*/\w[\w.-]*)(?:[:/](?P<wanted>.+))?"
_PART = r"-\d{5}-of-\d{5}(?=\.gguf$)"
_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")


def obtain(config: EmbeddedConfig) -> Path:
    """Blocks. Once a model is here, the hub is never asked about it again."""
    name = config.model or TRIAL_MODEL
    path = Path(name).expanduser()
    try:
        if path.is_file():
            return path
        if path.is_dir():
            return _from_folder(path, config)
        named = re.fullmatch(_HUB_NAME, name)
        if not named or named["repo"].endswith(".gguf"):
            raise SetupError(f'LOCAL_MODEL "{name}" is no file, folder or hub name (owner/model).')
        return _from_hub(named["repo"], named["wanted"], config)
    except (hub_errors.RepositoryNotFoundError, hub_errors.HFValidationError) as error:
        raise SetupError(
            f'The hub has no open model "{name}": check LOCAL_MODEL, or set HF_TOKEN.'
        ) from error
    except (httpx2.HTTPError, hub_errors.LocalEntryNotFoundError, ConnectionError) as error:
        response = getattr(error, "response", None)
        why = f"HTTP {response.status_code}" if response is not None else "no connection"
        raise SetupError(
            f'"{name}" could not be downloaded ({why}). Try again, '
            "or set LOCAL_MODEL to a GGUF file on this machine."
        ) from error
    except OSError as error:
        why = error.strerror or type(error).__name__
        raise SetupError(f'LOCAL_MODEL "{name}" could not be read or stored: {why}.') from error


def memory_needed(size: int, context_window: int) -> int:
    """The weights, the runtime, and attention's cache, which for SmolLM2 is unusually large."""
    return size + min(size // 5000, 200_000) * context_window + 300_000_000


def size_on_disk(gguf_file: Path) -> int:
    folder = gguf_file.parent
    parts = _parts(gguf_file.name, [path.name for path in folder.iterdir()])
    return sum((folder / part).stat().st_size for part in parts)


def _from_folder(folder: Path, config: EmbeddedConfig) -> Path:
    if files := [path.name for path in folder.glob("*.gguf")]:
        return folder / _choose(files, None)[0]
    stats = [path.stat() for path in sorted(folder.glob("*.safetensors"))]
    if not stats:
        raise SetupError(f"LOCAL_MODEL: {folder} holds no .gguf or .safetensors file.")
    state = f"{folder.resolve()} {[(stat.st_size, stat.st_mtime_ns) for stat in stats]}"
    digest = hashlib.sha256(state.encode()).hexdigest()[:12]
    target = config.folder / f"{folder.resolve().name}-{digest}.gguf"
    with _lock(target):
        if not target.exists():
            size = converted_size(sum(stat.st_size for stat in stats))
            host.require_memory(memory_needed(size, config.context_window))
            host.require_disk({config.folder: size})
            config.report(_CONVERTING)
            convert(folder, target)
    return target


def _from_hub(repo: str, wanted: str | None, config: EmbeddedConfig) -> Path:
    stem = re.sub(r"[^\w.-]", "--", f"{repo}:{wanted}" if wanted else repo)
    converted = config.folder / f"{stem}.gguf"
    # A ready-made GGUF stays in the hub's cache, where other programs share it.
    pointer = config.folder / f"{stem}.path"
    if converted.exists():
        return converted
    with _lock(converted):
        if converted.exists():
            return converted
        if pointer.exists() and (known := Path(pointer.read_text(encoding="utf-8"))).is_file():
            return known
        listed = hub.HfApi().model_info(repo, files_metadata=True, timeout=30).siblings or ()
        sizes = {file.rfilename: file.size or 0 for file in listed}
        if ready := [name for name in sizes if name.endswith(".gguf")]:
            parts = {name: sizes[name] for name in _choose(ready, wanted)}
            host.require_memory(memory_needed(sum(parts.values()), config.context_window))
            first = _download(repo, parts, config, also={})[0]
            pointer.write_text(str(first), encoding="utf-8")
            return first
        if wanted:
            raise SetupError(f'LOCAL_MODEL: {repo} has no GGUF files to pick "{wanted}" from.')
        _download_and_convert(repo, sizes, converted, config)
        return converted


def _download_and_convert(
    repo: str, sizes: dict[str, int], target: Path, config: EmbeddedConfig
) -> None:
    weights = {name: sizes[name] for name in sizes if re.fullmatch(r"[^/]+\.safetensors", name)}
    if not weights or "config.json" not in sizes:
        raise SetupError(f"LOCAL_MODEL: {repo} holds neither a GGUF file nor a checkpoint.")
    described = [hub.hf_hub_download(repo, name) for name in _DESCRIPTIONS if name in sizes]
    folder = Path(described[0]).parent
    require_convertible(folder)
    size = converted_size(sum(weights.values()))
    host.require_memory(memory_needed(size, config.context_window))
    _download(repo, weights, config, also={config.folder: size})
    config.report(_CONVERTING)
    convert(folder, target)


def _download(
    repo: str, files: dict[str, int], config: EmbeddedConfig, *, also: dict[Path, int]
) -> list[Path]:
    """`also` is disk space that the next step will need."""
    cached = {name for name in files if isinstance(hub.try_to_load_from_cache(repo, name), str)}
    missing = sum(size for name, size in files.items() if name not in cached)
    host.require_disk({Path(hub_constants.HF_HUB_CACHE): missing} | also)
    if missing:
        log.info("Downloading %s (%.1f GB), this once", repo, missing / 1e9)
    paths, total, done = [], sum(files.values()), 0
    for name, size in files.items():
        bar = _reporting_bar(config.report, before=done, total=total)
        paths.append(Path(hub.hf_hub_download(repo, name, tqdm_class=bar)))
        done += size
    return paths


def _reporting_bar(report: Callable[[str], None], *, before: int, total: int) -> Any:
    """The hub's progress bar for one file. It may make two, so the one that is ahead counts."""
    furthest = 0.0

    class Bar(hub_tqdm):
        unseen = 0.0
        """A bar that is not shown, as without a terminal, leaves its `n` where it began."""

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            super().update(n)
            self.unseen += (n or 0) if self.disable else 0
            furthest = max(furthest, self.n + self.unseen)
            report(_progress(before + furthest, total))

    return Bar


def _progress(done: float, total: int) -> str:
    """A mirror of the hub may list no sizes, and `total` is then 0."""
    share = f"{min(done / total, 1):.0%} of {total / 1e9:.1f} GB" if total else None
    return f"The model is being downloaded, this once: {share or f'{done / 1e9:.1f} GB so far'}."


def _choose(files: Collection[str], wanted: str | None) -> list[str]:
    """The parts of one model. An mmproj file is a vision add-on, and no model by itself."""
    models = sorted(name for name in files if "mmproj" not in name.lower())
    for label in [wanted] if wanted else PREFERRED:
        pattern = rf"(^|[-_./]){re.escape(label)}($|[-./])"
        if matches := [name for name in models if re.search(pattern, name, re.IGNORECASE)]:
            return _parts(min(matches, key=len), models)
    if models and not wanted and len(parts := _parts(models[0], models)) == len(models):
        return parts
    raise SetupError(f"LOCAL_MODEL must name one of these files: {', '.join(models or files)}.")


def _parts(name: str, files: Collection[str]) -> list[str]:
    return sorted(file for file in files if re.sub(_PART, "", file) == re.sub(_PART, "", name))


def _lock(target: Path) -> FileLock:
    target.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(target.with_suffix(".lock"))
