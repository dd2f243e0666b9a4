"""Settings: flags over `GEC_*` variables over the config file over defaults."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
lazy import loky

from gec_grpc.api import KEY_VARIABLE
from gec_grpc.errors import ConfigError

Stage = Literal["spelling", "rules", "tagger", "syntax", "decoder"]
# Minimal corrections, or those and better wording.
Style = Literal["minimal", "fluent"]
CategoryName = Literal[
    "spelling", "grammar", "punctuation", "typography", "euphony", "style", "logic"
]
Port = Annotated[int, Meta(ge=0, le=65_535)]
_PREFIX = "GEC_"


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    stages: Annotated[tuple[Stage, ...], Meta(min_length=1)] = ("spelling", "rules", "tagger")
    tagger: str = ""  # a model folder; empty means the setting of that name
    decoder: str = ""
    # The models' entries in Triton's repository; empty means the folder's name.
    triton_tagger: str = ""
    triton_decoder: str = ""
    style: Style = "minimal"
    beam: Annotated[int, Meta(ge=1, le=10)] = 3
    word_lists: tuple[str, ...] = ()
    rule_files: tuple[str, ...] = ()
    disabled_rules: tuple[str, ...] = ()


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)] = "127.0.0.1"
    port: Port = 50_051
    metrics_port: Port = 9_464
    http_port: Port | None = None
    processes: Annotated[int, Meta(ge=1)] = 1
    threads: Annotated[int, Meta(ge=0)] = 0  # 0 means one per core
    batch_tokens: Annotated[int, Meta(ge=0)] = 0  # 0 means to suit the hardware
    queue_seconds: Annotated[float, Meta(gt=0)] = 10.0
    connection_seconds: Annotated[float, Meta(ge=0)] = 30.0  # 0 means for ever
    shutdown_delay_seconds: Annotated[float, Meta(ge=0)] = 0.0
    tls_certificate: str = ""
    tls_key: str = ""
    tls_client_ca: str = ""
    log_format: Literal["text", "json"] = "text"
    log_requests: Literal["none", "problems", "all"] = "problems"
    traces: bool = False
    cache_megabytes: Annotated[int, Meta(ge=0)] = 32
    device: Literal["auto", "cpu", "cuda"] = "auto"
    # Model folders for the profiles that name none; empty means the shipped ones.
    tagger: str = ""
    decoder: str = ""
    triton: str = ""  # host:port; empty means that models run in this process
    triton_models: Literal["all", "decoders"] = "all"
    triton_timeout_seconds: Annotated[float, Meta(gt=0)] = 5.0
    on_triton_failure: Literal["skip", "fail"] = "skip"
    triton_tls_ca: str = ""
    triton_tls_certificate: str = ""
    triton_tls_key: str = ""
    database: str = ""  # a file or a PostgreSQL URL; empty means a file in the user's data folder
    require_key: bool = False
    open_registration: bool = False
    job_hours: Annotated[float, Meta(gt=0)] = 24.0
    job_attempts: Annotated[int, Meta(ge=1)] = 12
    profiles: dict[str, Profile] = {}

    @property
    def bare_host(self) -> str:
        """Without the brackets of an IPv6 address."""
        return self.host.strip("[]")

    @property
    def thread_count(self) -> int:
        """Unlike the standard library's count, loky's knows a container's CPU limit."""
        return self.threads or int(loky.cpu_count())


def address_of(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def read_text(path: Path | str) -> str:
    """A UTF-8 file that the user named, without its BOM."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8; save it as UTF-8") from None


def read_toml[T](path: Path | str, kind: type[T]) -> T:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise ConfigError(f"{path}: {error}") from None


def load_settings(
    config: str | None, flags: Mapping[str, object], environ: Mapping[str, str] = os.environ
) -> Settings:
    variables = {name: value for name, value in environ.items() if name.startswith(_PREFIX)}
    variables.pop(f"{_PREFIX}CONFIG", None)
    variables.pop(KEY_VARIABLE, None)
    config = config or environ.get(f"{_PREFIX}CONFIG")
    values: dict[str, Any] = {}
    if config:
        values = msgspec.structs.asdict(read_toml(config, Settings))
        folder = Path(config).parent
        values["profiles"] = {name: _anchor(p, folder) for name, p in values["profiles"].items()}
        values |= {
            n: str(folder / path) for n, path in values.items() if path and _is_path(n, path)
        }
    for name, value in variables.items():
        setting = name.removeprefix(_PREFIX).lower()
        if setting not in Settings.__struct_fields__:
            raise ConfigError(f"unknown setting {name}")
        try:
            values[setting] = msgspec.json.decode(value) if setting == "profiles" else value
        except msgspec.DecodeError as error:
            raise ConfigError(f"{name}: {error}") from None
    values |= {name: value for name, value in flags.items() if value is not None}
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise ConfigError(f"bad setting: {error}") from None


def _is_path(setting: str, value: Any) -> bool:
    if setting == "database":
        return "://" not in value
    return "tls_" in setting or setting in ("tagger", "decoder")


def _anchor(profile: Profile, folder: Path) -> Profile:
    """Paths in a config file are relative to that file."""
    return msgspec.structs.replace(
        profile,
        tagger=profile.tagger and str(folder / profile.tagger),
        decoder=profile.decoder and str(folder / profile.decoder),
        word_lists=tuple(str(folder / path) for path in profile.word_lists),
        rule_files=tuple(str(folder / path) for path in profile.rule_files),
    )
