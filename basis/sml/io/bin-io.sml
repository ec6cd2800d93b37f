(* Binary streams. *)

signature BIN_IO =
  sig
    include IMPERATIVE_IO
      where type StreamIO.vector = word8 vector where type StreamIO.elem = word8
      where type StreamIO.reader = BinPrimIO.reader where type StreamIO.writer = BinPrimIO.writer
      where type StreamIO.pos = BinPrimIO.pos
    val openIn : string -> instream
    val openOut : string -> outstream
    val openAppend : string -> outstream
  end

structure BinStreams :>
  sig
    include BIN_IO
    structure Descriptors : DESCRIPTOR_STREAMS where type instream = instream where type outstream = outstream
  end =
  struct
    structure Descriptors = FileStreams (structure Elements = BinElements structure Files = BinDescriptorIO)
    open Descriptors
  end

structure BinIO : BIN_IO = BinStreams
