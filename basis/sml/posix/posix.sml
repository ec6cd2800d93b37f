(* The POSIX interface. Its numbers are those that Linux uses on both x86-64 and AArch64. *)

signature POSIX =
  sig
    structure Error : POSIX_ERROR
    structure Signal : POSIX_SIGNAL
    structure Process : POSIX_PROCESS where type signal = Signal.signal
    structure ProcEnv : POSIX_PROC_ENV where type pid = Process.pid
    structure FileSys : POSIX_FILE_SYS
      where type file_desc = ProcEnv.file_desc where type uid = ProcEnv.uid where type gid = ProcEnv.gid
    structure IO : POSIX_IO
      where type pid = Process.pid where type file_desc = ProcEnv.file_desc where type open_mode = FileSys.open_mode
    structure SysDB : POSIX_SYS_DB where type uid = ProcEnv.uid where type gid = ProcEnv.gid
    structure TTY : POSIX_TTY where type pid = Process.pid where type file_desc = ProcEnv.file_desc
  end

(* Not ascribed, so that using one part does not elaborate the others. *)
structure Posix =
  struct
    structure Error = PosixError
    structure Signal = PosixSignalNames
    structure Process = PosixProcess
    structure ProcEnv = PosixProcEnv
    structure FileSys = PosixFileSys
    structure IO = PosixIO
    structure SysDB = PosixSysDB
    structure TTY = PosixTTY
  end

structure FileDesc = CHandle ()
structure ProcessId = CHandle ()
structure UserId = CHandle ()
structure GroupId = CHandle ()
