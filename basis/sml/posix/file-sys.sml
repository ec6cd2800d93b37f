(* Opening files, and the full attributes of files and directories. *)

signature POSIX_FILE_SYS =
  sig
    eqtype uid
    eqtype gid
    eqtype file_desc
    val fdToWord : file_desc -> word64
    val wordToFD : word64 -> file_desc
    val fdToIOD : file_desc -> IODesc.t
    val iodToFD : IODesc.t -> file_desc option

    type dirstream
    val opendir : string -> dirstream
    val readdir : dirstream -> string option
    val rewinddir : dirstream -> unit
    val closedir : dirstream -> unit
    val chdir : string -> unit
    val getcwd : unit -> string

    val stdin : file_desc
    val stdout : file_desc
    val stderr : file_desc

    structure S :
    sig
      eqtype mode
      include BIT_FLAGS where type flags = mode
      val irwxu : mode
      val irusr : mode
      val iwusr : mode
      val ixusr : mode
      val irwxg : mode
      val irgrp : mode
      val iwgrp : mode
      val ixgrp : mode
      val irwxo : mode
      val iroth : mode
      val iwoth : mode
      val ixoth : mode
      val isuid : mode
      val isgid : mode
    end

    structure O :
    sig
      include BIT_FLAGS
      val append : flags
      val excl : flags
      val noctty : flags
      val nonblock : flags
      val sync : flags
      val trunc : flags
    end

    datatype open_mode = O_RDONLY | O_WRONLY | O_RDWR
    val openf : string * open_mode * O.flags -> file_desc
    val createf : string * open_mode * O.flags * S.mode -> file_desc
    val creat : string * S.mode -> file_desc
    val umask : S.mode -> S.mode
    val link : {old : string, new : string} -> unit
    val mkdir : string * S.mode -> unit
    val mkfifo : string * S.mode -> unit
    val unlink : string -> unit
    val rmdir : string -> unit
    val rename : {old : string, new : string} -> unit
    val symlink : {old : string, new : string} -> unit
    val readlink : string -> string

    eqtype dev
    val wordToDev : word64 -> dev
    val devToWord : dev -> word64
    eqtype ino
    val wordToIno : word64 -> ino
    val inoToWord : ino -> word64

    structure ST :
    sig
      type stat
      val isDir : stat -> bool
      val isChr : stat -> bool
      val isBlk : stat -> bool
      val isReg : stat -> bool
      val isFIFO : stat -> bool
      val isLink : stat -> bool
      val isSock : stat -> bool
      val mode : stat -> S.mode
      val ino : stat -> ino
      val dev : stat -> dev
      val nlink : stat -> int
      val uid : stat -> uid
      val gid : stat -> gid
      val size : stat -> int64
      val atime : stat -> Time.time
      val mtime : stat -> Time.time
      val ctime : stat -> Time.time
    end
    val stat : string -> ST.stat
    val lstat : string -> ST.stat
    val fstat : file_desc -> ST.stat

    datatype access_mode = A_READ | A_WRITE | A_EXEC
    val access : string * access_mode list -> bool
    val chmod : string * S.mode -> unit
    val fchmod : file_desc * S.mode -> unit
    val chown : string * uid * gid -> unit
    val fchown : file_desc * uid * gid -> unit
    val utime : string * {actime : Time.time, modtime : Time.time} option -> unit
    val ftruncate : file_desc * int64 -> unit
    val pathconf : string * string -> word64 option
    val fpathconf : file_desc * string -> word64 option
  end

structure PosixFileSys :> POSIX_FILE_SYS
  where type uid = UserId.t where type gid = GroupId.t where type file_desc = FileDesc.t
  where type dirstream = Files.dirstream where type access_mode = Files.access_mode =
  struct
    type uid = UserId.t
    type gid = GroupId.t
    type file_desc = FileDesc.t
    val fdToWord = FileDesc.toWord
    val wordToFD = FileDesc.fromWord
    fun fdToIOD fd = IODesc.fromC (FileDesc.toC fd)
    fun iodToFD desc = SOME (FileDesc.fromC (IODesc.toC desc))

    structure Call =
    struct
      val openPath = _import "smelt_open" : string * word32 * word32 -> int64;
      val umask = _import "umask" : word32 -> word32;
      val link = _import "smelt_link" : string * string -> int64;
      val symlink = _import "smelt_symlink" : string * string -> int64;
      val mkfifo = _import "smelt_mkfifo" : string * word32 -> int64;
      val chmod = _import "smelt_chmod" : string * word32 -> int64;
      val fchmod = _import "smelt_fchmod" : int32 * word32 -> int64;
      val chown = _import "smelt_chown" : string * int32 * int32 -> int64;
      val fchown = _import "smelt_fchown" : int32 * int32 * int32 -> int64;
      val ftruncate = _import "smelt_ftruncate" : int32 * int64 -> int64;
      val pathconf = _import "smelt_pathconf" : string * string * int64 array -> int64;
      val fpathconf = _import "smelt_fpathconf" : int32 * string * int64 array -> int64;
    end

    type dirstream = Files.dirstream
    val opendir = Files.openDir
    val readdir = Files.readDir
    val rewinddir = Files.rewindDir
    val closedir = Files.closeDir
    val chdir = Files.chDir
    val getcwd = Files.getDir

    val stdin = FileDesc.fromC 0
    val stdout = FileDesc.fromC 1
    val stderr = FileDesc.fromC 2

    structure S =
    struct
      structure Flags = BitFlags (val all : word64 = 0wxFFF)
      open Flags
      type mode = flags
      val isuid = fromWord 0wx800
      val isgid = fromWord 0wx400
      val irwxu = fromWord 0wx1C0
      val irusr = fromWord 0wx100
      val iwusr = fromWord 0wx80
      val ixusr = fromWord 0wx40
      val irwxg = fromWord 0wx38
      val irgrp = fromWord 0wx20
      val iwgrp = fromWord 0wx10
      val ixgrp = fromWord 0wx8
      val irwxo = fromWord 0wx7
      val iroth = fromWord 0wx4
      val iwoth = fromWord 0wx2
      val ixoth = fromWord 0wx1
      fun toC mode = C.lowWord (toWord mode)
    end

    structure O =
    struct
      (* All but the two bits of the open mode, so that Linux's own flags can be passed as words. *)
      structure Flags = BitFlags (val all : word64 = 0wxFFFFFFFC)
      open Flags
      val create = fromWord 0wx40
      val excl = fromWord 0wx80
      val noctty = fromWord 0wx100
      val trunc = fromWord 0wx200
      val append = fromWord 0wx400
      val nonblock = fromWord 0wx800
      val sync = fromWord 0wx101000
    end

    datatype open_mode = O_RDONLY | O_WRONLY | O_RDWR

    fun openWith (path, openMode, flags, mode) =
      let val bits = C.lowWord (O.toWord flags) + (case openMode of O_RDONLY => 0w0 | O_WRONLY => 0w1 | O_RDWR => 0w2)
      in FileDesc.fromC (C.narrow (SysCall.call (fn () => Call.openPath (CString.toC path, bits, S.toC mode)))) end

    fun openf (path, openMode, flags) = openWith (path, openMode, flags, S.flags [])
    fun createf (path, openMode, flags, mode) = openWith (path, openMode, O.flags [flags, O.create], mode)
    fun creat (path, mode) = createf (path, O_WRONLY, O.trunc, mode)
    fun umask mask = S.fromWord (Prim.resizeU (Call.umask (S.toC mask)))
    fun link {old, new} = SysCall.run (fn () => Call.link (CString.toC old, CString.toC new))
    fun symlink {old, new} = SysCall.run (fn () => Call.symlink (CString.toC old, CString.toC new))
    fun mkdir (path, mode) = Files.makeDir (path, S.toC mode)
    fun mkfifo (path, mode) = SysCall.run (fn () => Call.mkfifo (CString.toC path, S.toC mode))
    val unlink = Files.remove
    val rmdir = Files.rmDir
    val rename = Files.rename
    val readlink = Files.readLink

    type dev = int64
    val wordToDev = C.wordToLong
    val devToWord = C.longToWord
    type ino = int64
    val wordToIno = C.wordToLong
    val inoToWord = C.longToWord

    structure ST =
    struct
      type stat = FileStatus.t
      fun isDir status = FileStatus.kind status = FileStatus.Directory
      fun isChr status = FileStatus.kind status = FileStatus.Character
      fun isBlk status = FileStatus.kind status = FileStatus.Block
      fun isReg status = FileStatus.kind status = FileStatus.Regular
      fun isFIFO status = FileStatus.kind status = FileStatus.Fifo
      fun isLink status = FileStatus.kind status = FileStatus.Link
      fun isSock status = FileStatus.kind status = FileStatus.Socket
      fun mode (status : stat) = S.fromWord (C.longToWord (#mode status))
      fun ino (status : stat) = #inode status
      fun dev (status : stat) = #device status
      fun nlink (status : stat) = C.longToInt (#links status)
      fun uid (status : stat) = UserId.fromC (C.narrow (#user status))
      fun gid (status : stat) = GroupId.fromC (C.narrow (#group status))
      fun size (status : stat) = #size status
      fun atime (status : stat) = Clock.fromSeconds (#accessed status)
      fun mtime (status : stat) = Clock.fromSeconds (#modified status)
      fun ctime (status : stat) = Clock.fromSeconds (#changed status)
    end

    val stat = FileStatus.ofPath
    val lstat = FileStatus.ofLink
    fun fstat fd = FileStatus.ofDescriptor (FileDesc.toC fd)

    datatype access_mode = datatype Files.access_mode
    val access = Files.access
    val utime = Files.setTimes

    fun chmod (path, mode) = SysCall.run (fn () => Call.chmod (CString.toC path, S.toC mode))
    fun fchmod (fd, mode) = SysCall.run (fn () => Call.fchmod (FileDesc.toC fd, S.toC mode))
    fun chown (path, user, group) =
      SysCall.run (fn () => Call.chown (CString.toC path, UserId.toC user, GroupId.toC group))
    fun fchown (fd, user, group) =
      SysCall.run (fn () => Call.fchown (FileDesc.toC fd, UserId.toC user, GroupId.toC group))
    fun ftruncate (fd, size) = SysCall.run (fn () => Call.ftruncate (FileDesc.toC fd, size))

    fun limit query = case SysCall.fields (1, query) 0 of ~1 => NONE | value => SOME (C.longToWord value)
    fun pathconf (path, name) = limit (fn value => Call.pathconf (CString.toC path, CString.toC name, value))
    fun fpathconf (fd, name) = limit (fn value => Call.fpathconf (FileDesc.toC fd, CString.toC name, value))
  end
