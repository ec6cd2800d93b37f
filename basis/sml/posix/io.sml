(* Unbuffered input and output on file descriptors, their flags, and locks. *)

signature POSIX_IO =
  sig
    eqtype file_desc
    eqtype pid
    val pipe : unit -> {infd : file_desc, outfd : file_desc}
    val dup : file_desc -> file_desc
    val dup2 : {old : file_desc, new : file_desc} -> unit
    val close : file_desc -> unit
    val readVec : file_desc * int -> word8 vector
    val readArr : file_desc * Word8ArraySlice.slice -> int
    val writeVec : file_desc * Word8VectorSlice.slice -> int
    val writeArr : file_desc * Word8ArraySlice.slice -> int

    datatype whence = SEEK_SET | SEEK_CUR | SEEK_END
    structure FD :
    sig
      include BIT_FLAGS
      val cloexec : flags
    end
    structure O :
    sig
      include BIT_FLAGS
      val append : flags
      val nonblock : flags
      val sync : flags
    end
    datatype open_mode = O_RDONLY | O_WRONLY | O_RDWR
    val dupfd : {old : file_desc, base : file_desc} -> file_desc
    val getfd : file_desc -> FD.flags
    val setfd : file_desc * FD.flags -> unit
    val getfl : file_desc -> O.flags * open_mode
    val setfl : file_desc * O.flags -> unit
    val lseek : file_desc * int64 * whence -> int64
    val fsync : file_desc -> unit

    datatype lock_type = F_RDLCK | F_WRLCK | F_UNLCK
    structure FLock :
    sig
      type flock
      val flock : {ltype : lock_type, whence : whence, start : int64, len : int64, pid : pid option} -> flock
      val ltype : flock -> lock_type
      val whence : flock -> whence
      val start : flock -> int64
      val len : flock -> int64
      val pid : flock -> pid option
    end
    val getlk : file_desc * FLock.flock -> FLock.flock
    val setlk : file_desc * FLock.flock -> FLock.flock
    val setlkw : file_desc * FLock.flock -> FLock.flock

    val mkBinReader : {fd : file_desc, name : string, initBlkMode : bool} -> BinPrimIO.reader
    val mkTextReader : {fd : file_desc, name : string, initBlkMode : bool} -> TextPrimIO.reader
    val mkBinWriter :
      {fd : file_desc, name : string, appendMode : bool, initBlkMode : bool, chunkSize : int} -> BinPrimIO.writer
    val mkTextWriter :
      {fd : file_desc, name : string, appendMode : bool, initBlkMode : bool, chunkSize : int} -> TextPrimIO.writer
  end

structure PosixIO :> POSIX_IO
  where type file_desc = FileDesc.t where type pid = ProcessId.t
  where type open_mode = PosixFileSys.open_mode where type O.flags = PosixFileSys.O.flags =
  struct
    type file_desc = FileDesc.t
    type pid = ProcessId.t

    structure Call =
    struct
      val read = _import "smelt_read" : int32 * word8 array * int32 * int32 -> int64;
      val writeVec = _import "smelt_write" : int32 * word8 vector * int32 * int32 -> int64;
      val writeArr = _import "smelt_write" : int32 * word8 array * int32 * int32 -> int64;
      val dup2 = _import "smelt_dup2" : int32 * int32 -> int64;
      val fcntl = _import "smelt_fcntl" : int32 * int32 * int32 -> int64;
      val lseek = _import "smelt_lseek" : int32 * int64 * int32 -> int64;
      val fsync = _import "smelt_fsync" : int32 -> int64;
      val lock = _import "smelt_lock" : int32 * int32 * int64 array -> int64;
    end

    structure Command =
    struct
      val duplicate : int32 = 0
      val getDescriptorFlags : int32 = 1
      val setDescriptorFlags : int32 = 2
      val getStatusFlags : int32 = 3
      val setStatusFlags : int32 = 4
      val getLock : int32 = 5
      val setLock : int32 = 6
      val awaitLock : int32 = 7
    end

    fun control (fd, command, argument : word64) =
      C.longToWord (SysCall.call (fn () => Call.fcntl (FileDesc.toC fd, command, Prim.resizeU argument)))

    fun pipe () =
      let val {infd, outfd} = Program.pipe ()
      in {infd = FileDesc.fromC infd, outfd = FileDesc.fromC outfd} end

    fun dupfd {old, base} = FileDesc.fromWord (control (old, Command.duplicate, FileDesc.toWord base))
    fun dup fd = dupfd {old = fd, base = FileDesc.fromC 0}
    fun dup2 {old, new} = SysCall.run (fn () => Call.dup2 (FileDesc.toC old, FileDesc.toC new))
    fun close fd = Descriptor.close (FileDesc.toC fd)

    fun transfer operation (fd, (bytes, start, count)) =
      C.longToInt (SysCall.call (fn () => operation (FileDesc.toC fd, bytes, C.fromInt start, C.fromInt count)))

    fun readVec (fd, size) = C.filledVector (size, fn bytes => transfer Call.read (fd, (bytes, 0, size)))
    fun readArr (fd, slice) = transfer Call.read (fd, Word8ArraySlice.base slice)
    fun writeVec (fd, slice) = transfer Call.writeVec (fd, Word8VectorSlice.base slice)
    fun writeArr (fd, slice) = transfer Call.writeArr (fd, Word8ArraySlice.base slice)

    structure FD =
    struct
      structure Flags = BitFlags (val all : word64 = 0w1)
      open Flags
      val cloexec = fromWord 0w1
    end

    structure O = PosixFileSys.O
    datatype open_mode = datatype PosixFileSys.open_mode

    fun getfd fd = FD.fromWord (control (fd, Command.getDescriptorFlags, 0w0))
    fun setfd (fd, flags) = ignore (control (fd, Command.setDescriptorFlags, FD.toWord flags))
    fun setfl (fd, flags) = ignore (control (fd, Command.setStatusFlags, O.toWord flags))

    fun getfl fd =
      let val bits = control (fd, Command.getStatusFlags, 0w0)
      in (O.fromWord bits, case bits mod 0w4 of 0w0 => O_RDONLY | 0w1 => O_WRONLY | _ => O_RDWR) end

    datatype whence = SEEK_SET | SEEK_CUR | SEEK_END
    fun whenceToC whence : int64 = case whence of SEEK_SET => 0 | SEEK_CUR => 1 | SEEK_END => 2
    fun whenceFromC (code : int64) = case code of 0 => SEEK_SET | 1 => SEEK_CUR | _ => SEEK_END

    fun lseek (fd, offset, whence) = SysCall.check (Call.lseek (FileDesc.toC fd, offset, C.narrow (whenceToC whence)))
    fun fsync fd = SysCall.run (fn () => Call.fsync (FileDesc.toC fd))

    datatype lock_type = F_RDLCK | F_WRLCK | F_UNLCK
    fun lockTypeToC ltype : int64 = case ltype of F_RDLCK => 0 | F_WRLCK => 1 | F_UNLCK => 2
    fun lockTypeFromC (code : int64) = case code of 0 => F_RDLCK | 1 => F_WRLCK | _ => F_UNLCK

    structure FLock =
    struct
      type flock = {ltype : lock_type, whence : whence, start : int64, len : int64, pid : pid option}
      fun flock fields = fields
      fun ltype (lock : flock) = #ltype lock
      fun whence (lock : flock) = #whence lock
      fun start (lock : flock) = #start lock
      fun len (lock : flock) = #len lock
      fun pid (lock : flock) = #pid lock
    end

    fun lock command (fd, {ltype, whence, start, len, ...} : FLock.flock) =
      let
        val fields = Seq.arrayFromList [lockTypeToC ltype, whenceToC whence, start, len, 0]
        fun field index = Unchecked.arraySub (fields, index)
      in
        SysCall.run (fn () => Call.lock (FileDesc.toC fd, command, fields));
        { ltype = lockTypeFromC (field 0), whence = whenceFromC (field 1), start = field 2, len = field 3,
          pid = if field 4 = 0 then NONE else SOME (ProcessId.fromC (C.narrow (field 4))) }
      end

    fun getlk request = lock Command.getLock request
    fun setlk request = lock Command.setLock request
    fun setlkw request = lock Command.awaitLock request

    (* Readers and writers work in either blocking mode, and ask the kernel where a write will go. *)
    fun forReading {fd, name, initBlkMode = _ : bool} = {fd = FileDesc.toC fd, name = name}
    fun forWriting {fd, name, chunkSize, appendMode = _ : bool, initBlkMode = _ : bool} =
      {fd = FileDesc.toC fd, name = name, chunkSize = chunkSize}

    fun mkBinReader file = BinDescriptorIO.reader (forReading file)
    fun mkTextReader file = TextDescriptorIO.reader (forReading file)
    fun mkBinWriter file = BinDescriptorIO.writer (forWriting file)
    fun mkTextWriter file = TextDescriptorIO.writer (forWriting file)
  end
