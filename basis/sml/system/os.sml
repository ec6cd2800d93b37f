(* The operating system, as far as it can be described portably. *)

signature OS_ERRORS =
  sig
    eqtype syserror
    exception SysErr of string * syserror option
    val errorMsg : syserror -> string
    val errorName : syserror -> string
    val syserror : string -> syserror option
  end

structure OSErrors : OS_ERRORS = SysError

signature OS =
  sig
    structure FileSys : OS_FILE_SYS
    structure IO : OS_IO
    structure Path : OS_PATH
    structure Process : OS_PROCESS
    include OS_ERRORS
  end

(* Not ascribed, so that using one part does not elaborate the others. *)
structure OS =
  struct
    open OSErrors
    structure FileSys = OSFileSys
    structure IO = OSIO
    structure Path = OSPath
    structure Process = OSProcess
  end
