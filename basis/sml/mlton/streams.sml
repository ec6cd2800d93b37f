(* MLton.TextIO and MLton.BinIO: streams on descriptors and on temporary files. *)

signature MLTON_IO =
  sig
    type instream
    type outstream
    val inFd : instream -> FileDesc.t
    val mkstemp : string -> string * outstream
    val mkstemps : {prefix : string, suffix : string} -> string * outstream
    val newIn : FileDesc.t * string -> instream
    val newOut : FileDesc.t * string -> outstream
    val outFd : outstream -> FileDesc.t
    val tempPrefix : string -> string
  end

signature MLTON_TEXT_IO = MLTON_IO
signature MLTON_BIN_IO = MLTON_IO

functor MLtonStreams (Streams : DESCRIPTOR_STREAMS) : MLTON_IO =
  struct
    type instream = Streams.instream
    type outstream = Streams.outstream

    fun descriptor (_, SOME desc) = FileDesc.fromC (IODesc.toC desc)
      | descriptor (function, NONE) =
          raise IO.Io {name = "<stream>", function = function, cause = Fail "the stream has no file descriptor"}

    fun inFd stream = descriptor ("inFd", Streams.inDesc stream)
    fun outFd stream = descriptor ("outFd", Streams.outDesc stream)
    fun newIn (fd, name) = Streams.newIn (FileDesc.toC fd, name)
    fun newOut (fd, name) = Streams.newOut (FileDesc.toC fd, name)

    fun mkstemps parts = let val (name, fd) = Files.createUnique parts in (name, Streams.newOut (fd, name)) end
    fun mkstemp prefix = mkstemps {prefix = prefix, suffix = ""}
    val tempPrefix = Files.tempPrefix
  end

structure MLtonTextIO = MLtonStreams (TextStreams.Descriptors)
structure MLtonBinIO = MLtonStreams (BinStreams.Descriptors)
