(* The stream layer as the specification presents it: InputStream and OutputStream side by side. *)

signature STREAM_IO =
  sig
    type elem
    type vector
    type instream
    type outstream
    type out_pos
    type reader
    type writer
    type pos

    val input : instream -> vector * instream
    val input1 : instream -> (elem * instream) option
    val inputN : instream * int -> vector * instream
    val inputAll : instream -> vector * instream
    val canInput : instream * int -> int option
    val closeIn : instream -> unit
    val endOfStream : instream -> bool

    val output : outstream * vector -> unit
    val output1 : outstream * elem -> unit
    val flushOut : outstream -> unit
    val closeOut : outstream -> unit

    val mkInstream : reader * vector -> instream
    val getReader : instream -> reader * vector
    val filePosIn : instream -> pos

    val setBufferMode : outstream * IO.buffer_mode -> unit
    val getBufferMode : outstream -> IO.buffer_mode
    val mkOutstream : writer * IO.buffer_mode -> outstream
    val getWriter : outstream -> writer * IO.buffer_mode
    val getPosOut : outstream -> out_pos
    val setPosOut : out_pos -> outstream
    val filePosOut : out_pos -> pos
  end

(* The specification's argument lacks the slice structures, without which no writer can be called.
   MLton asks for them too. *)
functor StreamIO
  (structure PrimIO : PRIM_IO
   structure Vector : MONO_VECTOR
   structure VectorSlice : MONO_VECTOR_SLICE
   structure Array : MONO_ARRAY
   structure ArraySlice : MONO_ARRAY_SLICE
   sharing type PrimIO.elem = Vector.elem = VectorSlice.elem = Array.elem = ArraySlice.elem
   sharing type PrimIO.vector = Vector.vector = VectorSlice.vector = Array.vector = ArraySlice.vector
   sharing type PrimIO.vector_slice = VectorSlice.slice = ArraySlice.vector_slice
   sharing type PrimIO.array = Array.array = ArraySlice.array
   sharing type PrimIO.array_slice = ArraySlice.slice
   val someElem : PrimIO.elem) : STREAM_IO =
  struct
    structure Elements =
    struct
      structure PrimIO = PrimIO
      open Vector
      type array = Array.array
      val empty = fromList []
      fun singleton element = fromList [element]
      fun newBuffer size = Array.array (size, someElem)
      val capacity = Array.length
      val update = Array.update
      fun vectorSlice (v, start, count) = VectorSlice.slice (v, start, SOME count)
      fun arraySlice (a, start, count) = ArraySlice.slice (a, start, SOME count)
      val extract = VectorSlice.vector o vectorSlice
      fun copy {src, start, count, dst, di} =
        ArraySlice.copyVec {src = vectorSlice (src, start, count), dst = dst, di = di}
      fun findNewline (_, _, stop) = stop
      val offset = NONE
    end

    structure In = InputStream (Elements)
    structure Out = OutputStream (Elements)
    open In Out
  end
