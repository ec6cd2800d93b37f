(* Each error constant has the number that the C library gives to its name. *)
open Posix.Error
val errors =
  [acces, again, badf, badmsg, busy, canceled, child, deadlk, dom, exist, fault, fbig, inprogress, intr, inval, io,
   isdir, loop, mfile, mlink, msgsize, nametoolong, nfile, nodev, noent, noexec, nolck, nomem, nospc, nosys, notdir,
   notempty, notsup, notty, nxio, perm, pipe, range, rofs, spipe, srch, toobig, xdev]
val () = print (String.concatWith " " (map errorName errors) ^ "\n")
val () = print (Bool.toString (List.all (fn e => syserror (errorName e) = SOME e) errors) ^ "\n")
val () = print (Bool.toString (isSome (syserror "no such error")) ^ "\n")
val () = print (exnMessage (OS.SysErr (errorMsg noent, SOME noent)) ^ "\n" ^ exnMessage (OS.SysErr ("plain", NONE)) ^ "\n")
