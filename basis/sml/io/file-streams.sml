(* What TextIO and BinIO have in common: all three layers, stacked on file descriptors. *)

signature DESCRIPTOR_STREAMS =
  sig
    type instream
    type outstream
    (* A stream on an open descriptor, with a name for error messages. *)
    val newIn : int32 * string -> instream
    val newOut : int32 * string -> outstream
    val inDesc : instream -> IODesc.t option
    val outDesc : outstream -> IODesc.t option
  end

functor FileStreams
  (structure Elements : STREAM_ELEMENTS
   structure Files : DESCRIPTOR_IO
     where type reader = Elements.PrimIO.reader where type writer = Elements.PrimIO.writer) =
  struct
    structure In = InputStream (Elements)
    structure Out = OutputStream (Elements)

    structure Imperative =
      RedirectableStreams
        (structure StreamIO = struct open In Out end
         structure Cursor = In.Cursor
         val exhausted = In.exhausted)
    open Imperative

    fun writerOn (fd, name) = Files.writer {fd = fd, name = name, chunkSize = Files.defaultChunkSize}
    fun modeFor fd = if Descriptor.isTerminal fd then IO.LINE_BUF else IO.BLOCK_BUF

    fun newIn (fd, name) = mkInstream (In.onPlainReader (Files.reader {fd = fd, name = name}, Elements.empty))
    fun newOut (fd, name) = mkOutstream (Out.onPlainWriter (writerOn (fd, name), modeFor fd))

    fun inDesc stream = case In.peekReader (getInstream stream) of Elements.PrimIO.RD {ioDesc, ...} => ioDesc
    fun outDesc stream = case Out.peekWriter (getOutstream stream) of Elements.PrimIO.WR {ioDesc, ...} => ioDesc

    fun openFile (function, path, purpose) =
      (Descriptor.openFile (path, purpose), path)
      handle cause => raise IO.Io {name = path, function = function, cause = cause}

    fun openIn path = newIn (openFile ("openIn", path, Descriptor.Read))
    fun openOut path = newOut (openFile ("openOut", path, Descriptor.Replace))
    fun openAppend path = newOut (openFile ("openAppend", path, Descriptor.Append))
  end
