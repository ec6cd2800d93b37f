(* Unbuffered input and output on file descriptors, their flags, and locks. *)

signature POSIX_IO =
  sig
    (* The number of an open file. *)
    eqtype file_desc
    (* The number of a process. *)
    eqtype pid
    (* A new pipe: what is written to `outfd` can be read from `infd`. *)
    val pipe : unit -> {infd : file_desc, outfd : file_desc}
    (* Another descriptor for the same open file, with the lowest free number. *)
    val dup : file_desc -> file_desc
    (* Makes `new` a descriptor for the same open file as `old`, and closes what it was. *)
    val dup2 : {old : file_desc, new : file_desc} -> unit
    (* Closes the descriptor. *)
    val close : file_desc -> unit
    (* Reads at most n bytes. The result is empty at the end of the file. *)
    val readVec : file_desc * int -> word8 vector
    (* Reads into the slice, and tells how many bytes came: 0 at the end of the file. *)
    val readArr : file_desc * Word8ArraySlice.slice -> int
    (* Writes from the slice, and tells how many bytes went, which may not be all. *)
    val writeVec : file_desc * Word8VectorSlice.slice -> int
    (* Writes from the slice, and tells how many bytes went, which may not be all. *)
    val writeArr : file_desc * Word8ArraySlice.slice -> int

    (* Whether an offset counts from the start, the present position or the end. *)
    datatype whence = SEEK_SET | SEEK_CUR | SEEK_END
    structure FD :
    sig
      include BIT_FLAGS
      (* The descriptor is closed when the process runs another program. *)
      val cloexec : flags
    end
    structure O :
    sig
      include BIT_FLAGS
      (* Each write goes to the end of the file. *)
      val append : flags
      (* A call that would have to wait fails instead. *)
      val nonblock : flags
      (* A write returns only once its data is on the device. *)
      val sync : flags
    end
    (* Whether a file is open for reading, for writing, or for both. *)
    datatype open_mode = O_RDONLY | O_WRONLY | O_RDWR
    (* Like `dup`, with the lowest free number from `base` on. *)
    val dupfd : {old : file_desc, base : file_desc} -> file_desc
    (* The descriptor's own flags. *)
    val getfd : file_desc -> FD.flags
    (* Sets the descriptor's own flags. *)
    val setfd : file_desc * FD.flags -> unit
    (* The open file's flags and mode. *)
    val getfl : file_desc -> O.flags * open_mode
    (* Sets the open file's flags. *)
    val setfl : file_desc * O.flags -> unit
    (* Moves to a position, and gives it as an offset from the start. *)
    val lseek : file_desc * int64 * whence -> int64
    (* Waits until what has been written is on the device. *)
    val fsync : file_desc -> unit

    (* A lock for reading, one for writing, or none. *)
    datatype lock_type = F_RDLCK | F_WRLCK | F_UNLCK
    structure FLock :
    sig
      (* A lock on a stretch of a file. *)
      type flock
      (* Describes a lock. A `len` of 0 reaches to the end of the file. *)
      val flock : {ltype : lock_type, whence : whence, start : int64, len : int64, pid : pid option} -> flock
      (* Its kind. *)
      val ltype : flock -> lock_type
      (* Where its `start` counts from. *)
      val whence : flock -> whence
      (* The offset of its first byte. *)
      val start : flock -> int64
      (* How many bytes it covers. *)
      val len : flock -> int64
      (* The process that holds it, if that is known. *)
      val pid : flock -> pid option
    end
    (* A lock that is in the way of this one, or else one of the kind `F_UNLCK`. *)
    val getlk : file_desc * FLock.flock -> FLock.flock
    (* Takes or releases a lock. Raises `OS.SysErr` if another is in the way. *)
    val setlk : file_desc * FLock.flock -> FLock.flock
    (* Like `setlk`, but waits until no other lock is in the way. *)
    val setlkw : file_desc * FLock.flock -> FLock.flock

    (* A reader on the descriptor, from which a stream can be made. *)
    val mkBinReader : {fd : file_desc, name : string, initBlkMode : bool} -> BinPrimIO.reader
    (* A reader on the descriptor, from which a stream can be made. *)
    val mkTextReader : {fd : file_desc, name : string, initBlkMode : bool} -> TextPrimIO.reader
    (* A writer on the descriptor, from which a stream can be made. *)
    val mkBinWriter :
      {fd : file_desc, name : string, appendMode : bool, initBlkMode : bool, chunkSize : int} -> BinPrimIO.writer
    (* A writer on the descriptor, from which a stream can be made. *)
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
      val read = _import "smelt_read" blocking : int32 * word8 array * int32 * int32 -> int64;
      val writeVec = _import "smelt_write" blocking : int32 * word8 vector * int32 * int32 -> int64;
      val writeArr = _import "smelt_write" blocking : int32 * word8 array * int32 * int32 -> int64;
      val dup2 = _import "smelt_dup2" : int32 * int32 -> int64;
      val fcntl = _import "smelt_fcntl" : int32 * int32 * int32 -> int64;
      val lseek = _import "smelt_lseek" : int32 * int64 * int32 -> int64;
      val fsync = _import "smelt_fsync" blocking : int32 -> int64;
      val lock = _import "smelt_lock" blocking : int32 * int32 * int64 array -> int64;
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
