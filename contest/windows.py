"""What only Windows needs. It cannot be imported elsewhere."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

assert sys.platform == "win32"

import msvcrt  # noqa: E402

import win32api  # noqa: E402
import win32file  # noqa: E402
import win32job  # noqa: E402


def open_deletable(path: Path) -> BinaryIO:
    """For reading. A file that Python opens cannot be deleted until it is closed."""
    sharing = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE | win32file.FILE_SHARE_DELETE
    handle = win32file.CreateFile(
        str(path), win32file.GENERIC_READ, sharing, None, win32file.OPEN_EXISTING, 0, None
    )
    return os.fdopen(msvcrt.open_osfhandle(handle.Detach(), os.O_RDONLY), "rb")


def end_descendants_with_us() -> None:
    """Those that start from now on, however deep, and even if we are killed."""
    job, kind = win32job.CreateJobObject(None, ""), win32job.JobObjectExtendedLimitInformation
    limits = win32job.QueryInformationJobObject(job, kind)
    limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    win32job.SetInformationJobObject(job, kind, limits)
    win32job.AssignProcessToJobObject(job, win32api.GetCurrentProcess())
    job.Detach()  # Left open until this process ends.
