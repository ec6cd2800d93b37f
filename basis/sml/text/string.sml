(* Strings of each width. A string is a vector of characters. *)

signature STRING =
  sig
    eqtype string
    eqtype char
    val maxSize : int
    val size : string -> int
    val sub : string * int -> char
    val extract : string * int * int option -> string
    val substring : string * int * int -> string
    val ^ : string * string -> string
    val concat : string list -> string
    val concatWith : string -> string list -> string
    val str : char -> string
    val implode : char list -> string
    val explode : string -> char list
    val map : (char -> char) -> string -> string
    val translate : (char -> string) -> string -> string
    val tokens : (char -> bool) -> string -> string list
    val fields : (char -> bool) -> string -> string list
    val isPrefix : string -> string -> bool
    val isSubstring : string -> string -> bool
    val isSuffix : string -> string -> bool
    val compare : string * string -> order
    val collate : (char * char -> order) -> string * string -> order
    val < : string * string -> bool
    val <= : string * string -> bool
    val > : string * string -> bool
    val >= : string * string -> bool
    val toString : string -> Pervasive.string
    val scan : (Pervasive.char, 'a) StringCvt.reader -> (string, 'a) StringCvt.reader
    val fromString : Pervasive.string -> string option
    val toCString : string -> Pervasive.string
    val fromCString : Pervasive.string -> string option
  end

functor StringFn (structure Chars : CHAR_OPS structure Ops : STRING_OPS where type char = Chars.char) : STRING =
  struct
    open Ops
    type string = char vector
    structure Search = Search (Ops)

    val maxSize = Index.maxLen
    val size = Seq.size
    val sub = Vector.sub
    val substring = Seq.substring
    val op ^ = Seq.append
    val concat = Seq.concat
    val str = Seq.singleton
    val implode = Seq.fromList
    val explode = Seq.toList
    val map = Vector.map
    val collate = Vector.collate

    fun whole (s : string) = (s, 0 : int32, Prim.vectorLength s)

    fun extract (s, start, count) =
      let val (start, count) = Index.range (start, count, Prim.vectorLength s) in Seq.extract (s, start, count) end

    fun concatWith separator strings = Seq.join whole (separator, strings)
    fun translate f s = Split.translate f (whole s)
    fun tokens isDelimiter s = Split.pieces {keepEmpty = false, make = Seq.extract} isDelimiter (whole s)
    fun fields isDelimiter s = Split.pieces {keepEmpty = true, make = Seq.extract} isDelimiter (whole s)
    fun isPrefix pattern s = Search.isPrefix (pattern, whole s)
    fun isSuffix pattern s = Search.isSuffix (pattern, whole s)
    fun isSubstring pattern s = isSome (Search.find (pattern, whole s))

    fun toString s = translate (fn c => Escape.toSml (Chars.code c)) s
    fun toCString s = translate (fn c => Escape.toC (Chars.code c)) s

    fun scanAll scanChar source =
      let
        fun loop (chars, source) =
          case scanChar source of
            SOME (c, rest) => loop (Chars.fromCode c :: chars, rest)
          | NONE => (Seq.fromReversedList chars, source)
      in
        loop ([], source)
      end

    (* Scanning fails only if there is input and none of it can be read, not even a gap. *)
    fun scan getc source =
      let val (s, rest) = scanAll (Escape.scanSml Chars.maxCode getc) source
      in
        if size s <> 0 orelse not (isSome (getc source)) then SOME (s, rest)
        else Option.map (fn rest => (s, rest)) (Escape.skipGaps getc source)
      end

    fun fromString s = StringCvt.scanString scan s

    (* As in MLton, this never fails: an illegal first character gives the empty string. *)
    fun fromCString s = StringCvt.scanString (fn getc => SOME o scanAll (Escape.scanC Chars.maxCode getc)) s
  end

structure String = StringFn (structure Chars = Char8Ops structure Ops = String8Ops)
structure WideString = StringFn (structure Chars = Char32Ops structure Ops = String32Ops)
