(* The structures that only gather others match their signatures, and share the types that the specification says. *)
structure CheckedOS : OS = OS
structure CheckedPosix : POSIX = Posix

val error : OS.syserror = Posix.Error.noent
val modes : Posix.FileSys.access_mode list = [OS.FileSys.A_READ]
val status : Unix.exit_status = Posix.Process.fromStatus OS.Process.success
val signal : Unix.signal = Posix.Signal.term
val directory : OS.FileSys.dirstream = Posix.FileSys.opendir "."
val () = CheckedOS.FileSys.closeDir directory
val () = print (CheckedOS.errorName error ^ " " ^ Bool.toString (status = Unix.W_EXITED) ^ "\n")
