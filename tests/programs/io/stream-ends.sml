(* A reader may deliver more after an end of stream; every input function must see the same history. *)
structure S = TextIO.StreamIO
fun say label text = print (label ^ " \"" ^ String.toString text ^ "\"\n")

fun scripted pieces =
  let
    val left = ref pieces
    fun readVec _ = case !left of [] => "" | piece :: rest => (left := rest; piece)
  in
    TextPrimIO.RD {name = "script", chunkSize = 4, readVec = SOME readVec, readArr = NONE, readVecNB = NONE,
                   readArrNB = NONE, block = NONE, canInput = NONE, avail = fn () => NONE, getPos = NONE,
                   setPos = NONE, endPos = NONE, verifyPos = NONE, close = ignore, ioDesc = NONE}
  end
fun fresh () = S.mkInstream (scripted ["ab", "c\nd", "", "efg", "h\n", "", "", "i"], "")

val s = fresh ()
val (first, afterFirst) = S.inputAll s
val (second, afterSecond) = S.inputAll afterFirst
val () = (say "all" first; say "all" second; say "again" (#1 (S.inputAll s)))
val () = print (Bool.toString (S.endOfStream afterSecond) ^ "\n")
val () = app (fn n => say ("inputN " ^ Int.toString n) (#1 (S.inputN (s, n)))) [0, 1, 2, 3, 5, 6]
val () = say "short inputN passes the end" (#1 (S.input (#2 (S.inputN (s, 6)))))
val () = say "exact inputN does not" (#1 (S.input (#2 (S.inputN (s, 5)))))

val t = TextIO.mkInstream (fresh ())
val () = say "input1" (implode (List.tabulate (15, fn _ => getOpt (TextIO.input1 t, #"$"))))

val t = TextIO.mkInstream (fresh ())
val () = app (fn _ => say "line" (getOpt (TextIO.inputLine t, "$"))) [1, 2, 3, 4, 5]

fun cause f = (ignore (f ()); "no failure") handle IO.Io {cause, ...} => exnName cause
val u = fresh ()
val (_, v) = valOf (S.input1 u)
val () = print (cause (fn () => S.canInput (fresh (), 1)) ^ "\n")
val () = print (cause (fn () => S.filePosIn v) ^ "\n")
val (reader, unread) = S.getReader v
val () = (say "unread" unread; say "truncated" (#1 (S.inputAll u)); print (cause (fn () => S.getReader v) ^ "\n"))
val () = say "resumed" (#1 (S.inputAll (S.mkInstream (reader, unread))))
