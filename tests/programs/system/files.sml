(* Directories, links, attributes and locks, in a directory of the test's own. *)
structure F = Posix.FileSys
fun line words = print (String.concatWith " " words ^ "\n")
fun failure f = (ignore (f ()); "no failure") handle OS.SysErr (_, SOME error) => OS.errorName error
val flag = Bool.toString

val home = OS.FileSys.tmpName ()
val () = (OS.FileSys.remove home; OS.FileSys.mkDir home; OS.FileSys.chDir home; OS.FileSys.mkDir "sub")
val _ = F.umask (F.S.flags [F.S.irwxo])
val fd = F.createf ("sub/file", F.O_RDWR, F.O.excl, F.S.flags [F.S.irusr, F.S.iwusr, F.S.irgrp, F.S.iroth])
val () = line [Int.toString (Posix.IO.writeVec (fd, Word8VectorSlice.slice (Byte.stringToBytes "0123456789", 2, NONE)))]
val () = line [Position.toString (Posix.IO.lseek (fd, ~3, Posix.IO.SEEK_END)), Byte.bytesToString (Posix.IO.readVec (fd, 9))]
val () = (F.ftruncate (fd, 5); F.link {old = "sub/file", new = "hard"}; F.symlink {old = "sub", new = "soft"})
val status = F.fstat fd
val () = line [SysWord.fmt StringCvt.OCT (SysWord.andb (F.S.toWord (F.ST.mode status), 0wx1FF)),
               Position.toString (F.ST.size status), Int.toString (F.ST.nlink status), flag (F.ST.isReg status)]
val () = line (map flag [OS.FileSys.isLink "soft", OS.FileSys.isDir "soft", F.ST.isDir (F.lstat "soft"),
                         OS.FileSys.fileId "hard" = OS.FileSys.fileId "soft/file", OS.FileSys.access ("missing", [])])
val () = line [OS.FileSys.readLink "soft", OS.FileSys.realPath "soft/../soft/./file"]
val () = OS.FileSys.setTime ("hard", SOME (Time.fromSeconds 1000000000))
val () = line [Time.toString (OS.FileSys.modTime "sub/file")]
val () = line [failure (fn () => OS.FileSys.rmDir "sub"), failure (fn () => OS.FileSys.mkDir "sub"),
               failure (fn () => OS.FileSys.readLink "hard"), failure (fn () => F.stat "hard/below"),
               failure (fn () => F.pathconf (".", "NO_SUCH_LIMIT")), flag (isSome (F.pathconf (".", "NAME_MAX")))]

val () = (Posix.IO.setfl (fd, Posix.IO.O.append); Posix.IO.setfd (fd, Posix.IO.FD.cloexec))
val (flags, mode) = Posix.IO.getfl fd
val () = line (map flag [Posix.IO.O.allSet (Posix.IO.O.append, flags), Posix.IO.O.anySet (Posix.IO.O.nonblock, flags),
                         mode = Posix.IO.O_RDWR, Posix.IO.getfd fd = Posix.IO.FD.cloexec])

val lock = Posix.IO.FLock.flock {ltype = Posix.IO.F_WRLCK, whence = Posix.IO.SEEK_SET, start = 1, len = 2, pid = NONE}
val _ = Posix.IO.setlk (fd, lock)
val () =
  case Posix.Process.fork () of
    NONE => ( line [flag (Posix.IO.FLock.pid (Posix.IO.getlk (fd, lock)) = SOME (Posix.ProcEnv.getppid ()))]
            ; Posix.Process.exit 0w0 )
  | SOME _ => ignore (Posix.Process.wait ())

val dir = OS.FileSys.openDir "."
fun count () = case OS.FileSys.readDir dir of NONE => 0 | SOME _ => 1 + count ()
val () = line (map Int.toString [count (), count (), (OS.FileSys.rewindDir dir; count ())])
val () = (OS.FileSys.closeDir dir; OS.FileSys.closeDir dir; line [failure count])
val () = (app OS.FileSys.remove ["hard", "soft", "sub/file"]; OS.FileSys.rmDir "sub"; OS.FileSys.rmDir home)
