(* What reaches a writer, and when, in each buffer mode; the writer takes at most three characters a call. *)
structure S = TextIO.StreamIO
val received = ref ""
val failing = ref false
fun show label = (print (label ^ " \"" ^ String.toString (!received) ^ "\"\n"); received := "")

fun writeVec slice =
  let val taken = CharVectorSlice.subslice (slice, 0, SOME (Int.min (3, CharVectorSlice.length slice)))
  in
    if !failing then raise Fail "device" else received := !received ^ CharVectorSlice.vector taken;
    CharVectorSlice.length taken
  end
val writer =
  TextPrimIO.WR {name = "slow", chunkSize = 16, writeVec = SOME writeVec, writeArr = NONE, writeVecNB = NONE,
                 writeArrNB = NONE, block = NONE, canOutput = NONE, getPos = NONE, setPos = NONE, endPos = NONE,
                 verifyPos = NONE, close = fn () => received := !received ^ "<closed>", ioDesc = NONE}
fun attempt f = f () handle IO.Io {name, cause, ...} => print (name ^ " " ^ exnName cause ^ "\n")

val out = S.mkOutstream (writer, IO.BLOCK_BUF)
val () = (S.output (out, "one\n"); S.output1 (out, #"2"); show "block"; S.flushOut out; show "flushed")
val () = (S.output (out, "<"); S.output (out, "longer than the whole buffer"); S.flushOut out; show "long")
val () = (CharVector.app (fn c => S.output1 (out, c)) "abcdefghijklmnopqrstuvwxyz0123456789"; S.flushOut out; show "singly")
val () = (S.setBufferMode (out, IO.LINE_BUF); S.output (out, "no"); show "line"; S.output1 (out, #"\n"); show "line")
val () = (S.outputSubstr (out, Substring.substring ("a\nb\nc", 2, 1)); show "newline outside the substring")
val () = (S.setBufferMode (out, IO.NO_BUF); show "switched"; S.output1 (out, #"x"); show "unbuffered")
val () = (failing := true; attempt (fn () => S.output (out, "lost")); failing := false)
val () = attempt (fn () => ignore (S.getPosOut out))
val () = (S.setBufferMode (out, IO.BLOCK_BUF); S.output (out, "last"); S.closeOut out; S.closeOut out; show "closed")
val () = (attempt (fn () => S.output (out, "")); attempt (fn () => S.output1 (out, #"x")))

val saved = TextIO.getOutstream TextIO.stdOut
val () = TextIO.setOutstream (TextIO.stdOut, S.mkOutstream (writer, IO.BLOCK_BUF))
val () = print "diverted"
val () = (TextIO.setOutstream (TextIO.stdOut, saved); show "print")
