(* The random numbers that MLton's programs expect, resource limits, and the names of platforms. *)
fun say text = print (text ^ "\n")
structure R = MLton.Random
val () = say (String.concatWith " " (List.tabulate (3, fn _ => Word.toString (R.rand ()))))
val () = (R.srand 0w42; say (R.alphaNumString 20); say (Bool.toString (isSome (R.useed ()))))

structure L = MLton.Rlimit
val () = L.set (L.numFiles, {soft = L.RLim.castFromSysWord 0w64, hard = #hard (L.get L.numFiles)})
val () = say (SysWord.fmt StringCvt.DEC (Posix.ProcEnv.sysconf "OPEN_MAX"))

open MLton.Platform
val () = say (String.concatWith " " [OS.toString OS.host, Format.toString Format.host, Arch.toString (valOf (Arch.fromString "powerpc64"))])
val () = say (#2 (valOf (List.find (fn (name, _) => name = "sysname") (Posix.ProcEnv.uname ()))))
val () = say (Posix.SysDB.Passwd.name (Posix.SysDB.getpwuid (Posix.ProcEnv.wordToUid 0w0)))
