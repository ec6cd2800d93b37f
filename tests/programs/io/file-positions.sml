(* Files larger than a buffer, random access, appending, and what failures say. *)
val path = OS.FileSys.tmpName ()
fun line words = print (String.concatWith " " words ^ "\n")
val bytes = Word8Vector.tabulate (100000, fn i => Word8.fromInt (i * 7 + i div 256))
fun contents () = let val ins = BinIO.openIn path in BinIO.inputAll ins before BinIO.closeIn ins end

val out = BinIO.openOut path
val () = BinIO.output1 (out, 0w1)
val mark = BinIO.getPosOut out
val () = (BinIO.output (out, bytes); BinIO.setPosOut (out, mark); BinIO.output1 (out, 0w99); BinIO.closeOut out)
val () = line [Position.toString (BinIO.StreamIO.filePosOut mark), Position.toString (OS.FileSys.fileSize path),
               Word8.toString (Word8Vector.sub (contents (), 1))]

val ins = BinIO.openIn path
fun here () = Position.toString (BinIO.StreamIO.filePosIn (BinIO.getInstream ins))
val () = app (fn n => line [Int.toString (Word8Vector.length (BinIO.inputN (ins, n))), here ()]) [0, 2, 32766, 1, 40000]
val (reader as BinPrimIO.RD {setPos, endPos, ...}, _) = BinIO.StreamIO.getReader (BinIO.getInstream ins)
val () = valOf setPos (valOf endPos () - 1000)
val () = BinIO.setInstream (ins, BinIO.StreamIO.mkInstream (reader, Word8Vector.fromList []))
val () = line [here (), Bool.toString (BinIO.inputAll ins = Word8VectorSlice.vector (Word8VectorSlice.slice (bytes, 99000, NONE)))]
val () = BinIO.closeIn ins

fun write opener text = let val out = opener path in TextIO.output (out, text); TextIO.closeOut out end
val () = write TextIO.openOut "first\n"
val follower = TextIO.openIn path
fun next () = String.toString (getOpt (TextIO.inputLine follower, "none"))
val () = (line [next (), next ()]; write TextIO.openAppend "second"; line [next ()]; TextIO.closeIn follower; line [next ()])
val () = OS.FileSys.remove path

fun failure f = (ignore (f ()); line ["no failure"]) handle e => line [exnMessage e]
val () = failure (fn () => TextIO.openIn "/no/such/file")
val () = failure (fn () => let val out = TextIO.openOut "/dev/full" in TextIO.output (out, "x"); TextIO.flushOut out end)
