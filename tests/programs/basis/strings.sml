(* String and Substring against models on lists, at every alignment of the word-at-a-time comparison. *)

fun check (name, holds, cases) =
  print (concat [name, " ", Int.toString (length (List.filter holds cases)), "/", Int.toString (length cases), "\n"])
fun product (xs, ys) = List.concat (map (fn x => map (fn y => (x, y)) ys) xs)

(* Strings of a's, with one other character at each position. *)
val strings =
  List.concat (map (fn (n, c) => List.tabulate (n + 1, fn k => CharVector.tabulate (n, fn i => if i = k then c else #"a")))
                 (product ([0, 1, 7, 8, 9, 17], [#"\000", #"\200"])))
val pairs = product (strings, strings)

fun startsWith ([], _) = true
  | startsWith (_, []) = false
  | startsWith (p :: ps, c :: cs) = p = (c : char) andalso startsWith (ps, cs)
fun offset (ps, cs) = if startsWith (ps, cs) then SOME 0 else if null cs then NONE else Option.map (fn k => k + 1) (offset (ps, tl cs))
fun order (s, t) = List.collate Char.compare (explode s, explode t)
fun inside s = Substring.substring ("xyz" ^ s ^ "z", 3, size s)

val () = check ("compare", fn (s, t) => String.compare (s, t) = order (s, t), pairs)
val () = check ("operators", fn (s, t) => (s < t, s >= t) = (order (s, t) = LESS, order (s, t) <> LESS), pairs)
val () = check ("substrings", fn (s, t) => Substring.compare (inside s, Substring.full t) = order (s, t), pairs)
val () = check ("prefix", fn (s, t) => Substring.isPrefix s (inside t) = startsWith (explode s, explode t), pairs)
val () = check ("suffix", fn (s, t) => String.isSuffix s t = startsWith (rev (explode s), rev (explode t)), pairs)
val () = check ("position", fn (s, t) =>
  Substring.size (#1 (Substring.position s (inside t))) = getOpt (offset (explode s, explode t), size t), pairs)
val () = check ("join", fn (s, t) =>
  explode (Substring.concatWith s (map inside [t, "", t])) = List.concat (map explode [t, s, s, t]), pairs)
val () = check ("contains", fn (s, c) => Char.contains s c = List.exists (fn d => d = c) (explode s),
  product (["", "\000?@", "\127\128\255", "az"], List.tabulate (256, chr)))

fun show strings = print (String.concatWith "|" strings ^ "\n")
val () = app (fn s => (show (String.tokens Char.isPunct s); show (String.fields Char.isPunct s))) ["", ",", "a,,bc;", ";d"]
val () = show (map (fn f => f () handle e => exnName e)
  [ fn () => String.extract ("abc", 3, NONE), fn () => String.extract ("abc", 4, NONE)
  , fn () => String.substring ("abc", 1, 0x7FFFFFFF), fn () => String.substring ("abc", ~1, 2)
  , fn () => str (String.sub ("abc", 3)), fn () => str (chr 256), fn () => StringCvt.padRight #"." ~5 "abc"
  , fn () => Substring.string (Substring.span (Substring.extract ("abc", 2, NONE), Substring.substring ("abc", 0, 1))) ])

val wide = WideString.implode (map WideChar.chr [65, 10, 255, 300, 0x1F600])
val () = show [WideString.toString wide, Bool.toString (WideString.fromString (WideString.toString wide) = SOME wide)]
