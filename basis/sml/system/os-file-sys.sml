(* Files and directories, and their attributes. *)

signature OS_FILE_SYS =
  sig
    type dirstream
    val openDir : string -> dirstream
    val readDir : dirstream -> string option
    val rewindDir : dirstream -> unit
    val closeDir : dirstream -> unit
    val chDir : string -> unit
    val getDir : unit -> string
    val mkDir : string -> unit
    val rmDir : string -> unit
    val isDir : string -> bool
    val isLink : string -> bool
    val readLink : string -> string
    val fullPath : string -> string
    val realPath : string -> string
    val modTime : string -> Time.time
    val fileSize : string -> int64
    val setTime : string * Time.time option -> unit
    val remove : string -> unit
    val rename : {old : string, new : string} -> unit
    datatype access_mode = A_READ | A_WRITE | A_EXEC
    val access : string * access_mode list -> bool
    val tmpName : unit -> string
    eqtype file_id
    val fileId : string -> file_id
    val hash : file_id -> word
    val compare : file_id * file_id -> order
  end

structure OSFileSys :> OS_FILE_SYS
  where type dirstream = Files.dirstream where type access_mode = Files.access_mode =
  struct
    open Files

    val everyPermission : word32 = 0wx1FF
    fun mkDir path = makeDir (path, everyPermission)

    fun isDir path = FileStatus.kind (FileStatus.ofPath path) = FileStatus.Directory
    fun isLink path = FileStatus.kind (FileStatus.ofLink path) = FileStatus.Link
    fun modTime path = Clock.fromSeconds (#modified (FileStatus.ofPath path))
    fun fileSize path = #size (FileStatus.ofPath path)
    fun setTime (path, time) = setTimes (path, Option.map (fn time => {actime = time, modtime = time}) time)

    fun realPath path =
      if OSPath.isAbsolute path then fullPath path
      else OSPath.mkRelative {path = fullPath path, relativeTo = fullPath "."}

    fun tmpName () =
      let val (name, fd) = createUnique {prefix = tempPrefix "smelt-", suffix = ""}
      in Descriptor.close fd; name end

    type file_id = {device : int64, inode : int64}

    fun fileId path =
      let val {device, inode, ...} = FileStatus.ofPath path
      in {device = device, inode = inode} end

    fun hash {device, inode} = Prim.resizeU (C.longToWord inode + 0w65599 * C.longToWord device)

    fun compare (a : file_id, b : file_id) =
      case C.compare (#device a, #device b) of EQUAL => C.compare (#inode a, #inode b) | unequal => unequal
  end
