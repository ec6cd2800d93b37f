(* The three layers, built by their functors for a new element type, over a reader that offers only readArrNB. *)
structure Prim = PrimIO (structure Vector = IntVector structure VectorSlice = IntVectorSlice
                         structure Array = IntArray structure ArraySlice = IntArraySlice
                         val someElem = 0 type pos = int val compare = Int.compare)
structure Stream = StreamIO (structure PrimIO = Prim structure Vector = IntVector structure VectorSlice = IntVectorSlice
                             structure Array = IntArray structure ArraySlice = IntArraySlice val someElem = 0)
structure Ints = ImperativeIO (structure StreamIO = Stream structure Vector = IntVector structure Array = IntArray)
fun show v = print (String.concatWith "," (IntVector.foldr (fn (n, rest) => Int.toString n :: rest) [] v) ^ "\n")

val at = ref 0
fun readArrNB slice =
  let val count = Int.min (IntArraySlice.length slice, 10 - !at)
  in IntArraySlice.modifyi (fn (i, _) => (!at + i) * (!at + i)) slice; at := !at + count; SOME count end
val squares = Prim.RD {name = "squares", chunkSize = 4, readVec = NONE, readArr = NONE, readVecNB = NONE,
                       readArrNB = SOME readArrNB, block = SOME ignore, canInput = NONE, avail = fn () => NONE,
                       getPos = SOME (fn () => !at), setPos = SOME (fn p => at := p), endPos = NONE, verifyPos = NONE,
                       close = ignore, ioDesc = NONE}
val ins = Ints.mkInstream (Stream.mkInstream (Prim.augmentReader squares, IntVector.fromList []))
val () = show (Ints.inputN (ins, 5))
val () = show (IntVector.fromList [valOf (Ints.lookahead ins), valOf (Ints.input1 ins), Stream.filePosIn (Ints.getInstream ins)])
val () = show (Ints.inputAll ins)
val () = show (#1 (Stream.inputAll (Stream.mkInstream (Prim.openVector (IntVector.fromList [1, 2, 3]), IntVector.fromList [0]))))
val () = print (Bool.toString (Stream.endOfStream (Stream.mkInstream (Prim.nullRd (), IntVector.fromList []))) ^ "\n")

val printer = Prim.WR {name = "printer", chunkSize = 8, writeVec = NONE,
                       writeArr = SOME (fn slice => (show (IntArraySlice.vector slice); IntArraySlice.length slice)),
                       writeVecNB = NONE, writeArrNB = NONE, block = NONE, canOutput = NONE, getPos = NONE, setPos = NONE,
                       endPos = NONE, verifyPos = NONE, close = fn () => print "closed\n", ioDesc = NONE}
val out = Ints.mkOutstream (Stream.mkOutstream (Prim.augmentWriter printer, IO.BLOCK_BUF))
val () = (Ints.output1 (out, 7); Ints.output (out, IntVector.fromList [8, 9]); Ints.closeOut out)
