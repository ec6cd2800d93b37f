(* The parser's cursor over the tokens, and the combinators that move it. *)

structure Stream =
  struct
    val remaining : (Token.token * Error.position) list ref = ref []

    fun peek () = let val (token, _) = hd (!remaining) in token end
    fun position () = let val (_, position) = hd (!remaining) in position end
    fun advance () = remaining := tl (!remaining)
    fun expected what = raise Error.At (position (), concat ["expected ", what, ", found ", Token.describe (peek ())])

    fun accept key = peek () = Token.Key key andalso (advance (); true)
    fun expect key = if accept key then () else expected key
    fun after key item = (expect key; item ())
    fun optional key item = if accept key then SOME (item ()) else NONE
    fun closedBy key result = (expect key; result)

    (* Items until `item` finds none. *)
    fun many item = case item () of SOME first => first :: many item | NONE => []
    fun separated key item = item () :: (if accept key then separated key item else [])
    fun commaList close item = if accept close then [] else closedBy close (separated "," item)

    fun path () = case peek () of Token.Name path => (advance (); path) | _ => expected "a name"

    fun name () =
      case (ignore (accept "op"); peek ()) of
        Token.Name ([], name) => (advance (); name)
      | Token.Key "=" => (advance (); "=")
      | _ => expected "a name"
  end
