(* General, Option and Bool. Their types and exceptions are declared in top-level.sml. *)

signature GENERAL =
  sig
    eqtype unit
    type exn = exn
    exception Bind
    exception Match
    exception Chr
    exception Div
    exception Domain
    exception Fail of string
    exception Overflow
    exception Size
    exception Span
    exception Subscript
    val exnName : exn -> string
    val exnMessage : exn -> string
    datatype order = LESS | EQUAL | GREATER
    val ! : 'a ref -> 'a
    val := : 'a ref * 'a -> unit
    val o : ('b -> 'c) * ('a -> 'b) -> 'a -> 'c
    val before : 'a * unit -> 'a
    val ignore : 'a -> unit
  end

structure General : GENERAL =
  struct
    type unit = unit
    type exn = exn
    exception Bind = Bind
    exception Match = Match
    exception Chr = Chr
    exception Div = Div
    exception Domain = Domain
    exception Fail = Fail
    exception Overflow = Overflow
    exception Size = Size
    exception Span = Span
    exception Subscript = Subscript
    val exnName = exnName
    val exnMessage = exnMessage
    datatype order = datatype order
    val ! = !
    val op := = op :=
    val op o = op o
    val op before = op before
    val ignore = ignore
  end

structure ExnMessage :
  sig
    val message : exn -> string
    (* Adds a function that words some exceptions. The latest one added is asked first. *)
    val add : (exn -> string option) -> unit
  end =
  struct
    val messagers : (exn -> string option) list ref = ref []
    fun add messager = messagers := messager :: !messagers

    fun message e = ask (!messagers, e)
    and ask (messager :: rest, e) = (case messager e of SOME text => text | NONE => ask (rest, e))
      | ask ([], Fail text) = "Fail: " ^ text
      | ask ([], IO.Io {function, name, cause}) =
          concat ["Io: ", function, " \"", name, "\" failed with ", message cause]
      | ask ([], SysError.SysErr failure) = SysError.describe failure
      | ask ([], e) = exnName e
  end

signature OPTION =
  sig
    datatype 'a option = NONE | SOME of 'a
    exception Option
    val getOpt : 'a option * 'a -> 'a
    val isSome : 'a option -> bool
    val valOf : 'a option -> 'a
    val filter : ('a -> bool) -> 'a -> 'a option
    val join : 'a option option -> 'a option
    val app : ('a -> unit) -> 'a option -> unit
    val map : ('a -> 'b) -> 'a option -> 'b option
    val mapPartial : ('a -> 'b option) -> 'a option -> 'b option
    val compose : ('a -> 'b) * ('c -> 'a option) -> 'c -> 'b option
    val composePartial : ('a -> 'b option) * ('c -> 'a option) -> 'c -> 'b option
  end

structure Option : OPTION =
  struct
    datatype option = datatype option
    exception Option = Option

    fun getOpt (SOME x, _) = x
      | getOpt (NONE, default) = default
    fun isSome (SOME _) = true
      | isSome NONE = false
    fun valOf (SOME x) = x
      | valOf NONE = raise Option
    fun filter keep x = if keep x then SOME x else NONE
    fun join (SOME inner) = inner
      | join NONE = NONE
    fun app f (SOME x) = f x
      | app _ NONE = ()
    fun map f (SOME x) = SOME (f x)
      | map _ NONE = NONE
    fun mapPartial f (SOME x) = f x
      | mapPartial _ NONE = NONE
    fun compose (f, g) x = map f (g x)
    fun composePartial (f, g) x = mapPartial f (g x)
  end

signature BOOL =
  sig
    datatype bool = datatype bool
    val not : bool -> bool
    val toString : bool -> string
    val scan : (char, 'a) StringCvt.reader -> (bool, 'a) StringCvt.reader
    val fromString : string -> bool option
  end

structure Bool : BOOL =
  struct
    datatype bool = datatype bool
    val not = not
    fun toString b = if b then "true" else "false"

    fun scan getc source =
      let val source = StringCvt.skipWS getc source
      in
        case Scan.keyword "true" getc source of
          SOME rest => SOME (true, rest)
        | NONE => Option.map (fn rest => (false, rest)) (Scan.keyword "false" getc source)
      end

    fun fromString s = StringCvt.scanString scan s
  end
