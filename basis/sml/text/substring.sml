(* Substrings of each width. A substring is a slice of a vector of characters. *)

signature SUBSTRING =
  sig
    type substring
    eqtype char
    eqtype string
    val sub : substring * int -> char
    val size : substring -> int
    val base : substring -> string * int * int
    val extract : string * int * int option -> substring
    val substring : string * int * int -> substring
    val full : string -> substring
    val string : substring -> string
    val isEmpty : substring -> bool
    val getc : substring -> (char * substring) option
    val first : substring -> char option
    val triml : int -> substring -> substring
    val trimr : int -> substring -> substring
    val slice : substring * int * int option -> substring
    val concat : substring list -> string
    val concatWith : string -> substring list -> string
    val explode : substring -> char list
    val isPrefix : string -> substring -> bool
    val isSubstring : string -> substring -> bool
    val isSuffix : string -> substring -> bool
    val compare : substring * substring -> order
    val collate : (char * char -> order) -> substring * substring -> order
    val splitl : (char -> bool) -> substring -> substring * substring
    val splitr : (char -> bool) -> substring -> substring * substring
    val splitAt : substring * int -> substring * substring
    val dropl : (char -> bool) -> substring -> substring
    val dropr : (char -> bool) -> substring -> substring
    val takel : (char -> bool) -> substring -> substring
    val taker : (char -> bool) -> substring -> substring
    val position : string -> substring -> substring * substring
    val span : substring * substring -> substring
    val translate : (char -> string) -> substring -> string
    val tokens : (char -> bool) -> substring -> substring list
    val fields : (char -> bool) -> substring -> substring list
    val app : (char -> unit) -> substring -> unit
    val foldl : (char * 'a -> 'a) -> 'a -> substring -> 'a
    val foldr : (char * 'a -> 'a) -> 'a -> substring -> 'a
  end

functor SubstringFn (Ops : STRING_OPS) : SUBSTRING =
  struct
    open VectorSlice
    type char = Ops.char
    type string = char vector
    type substring = char slice
    structure Search = Search (Ops)

    val view = SliceView.view
    val size = length
    val extract = slice
    val slice = subslice
    val string = vector
    val getc = getItem
    fun substring (s, start, n) = extract (s, start, SOME n)
    fun fromRange (s, start, n) = substring (s, Index.toInt start, Index.toInt n)
    fun first ss = if isEmpty ss then NONE else SOME (sub (ss, 0))

    fun front (ss, k) = slice (ss, 0, SOME k)
    fun back (ss, k) = slice (ss, k, NONE)
    fun splitAt (ss, k) = (front (ss, k), back (ss, k))

    fun triml k = if k < 0 then raise Subscript else fn ss => back (ss, if k < size ss then k else size ss)
    fun trimr k = if k < 0 then raise Subscript else fn ss => front (ss, if k < size ss then size ss - k else 0)

    fun leftEnd test ss = Index.toInt (Split.prefixLength test (view ss))
    fun rightStart test ss = size ss - Index.toInt (Split.suffixLength test (view ss))
    fun splitl test ss = splitAt (ss, leftEnd test ss)
    fun splitr test ss = splitAt (ss, rightStart test ss)
    fun takel test ss = front (ss, leftEnd test ss)
    fun dropl test ss = back (ss, leftEnd test ss)
    fun taker test ss = back (ss, rightStart test ss)
    fun dropr test ss = front (ss, rightStart test ss)

    fun concatWith separator pieces = Seq.join view (separator, pieces)
    fun explode ss = foldr op :: [] ss
    fun translate f ss = Split.translate f (view ss)
    fun tokens isDelimiter ss = Split.pieces {keepEmpty = false, make = fromRange} isDelimiter (view ss)
    fun fields isDelimiter ss = Split.pieces {keepEmpty = true, make = fromRange} isDelimiter (view ss)

    fun isPrefix pattern ss = Search.isPrefix (pattern, view ss)
    fun isSuffix pattern ss = Search.isSuffix (pattern, view ss)
    fun isSubstring pattern ss = isSome (Search.find (pattern, view ss))
    fun position pattern ss =
      splitAt (ss, case Search.find (pattern, view ss) of SOME k => Index.toInt k | NONE => size ss)

    fun compare (ss, tt) =
      let val d = Ops.difference (view ss, view tt) in if d < 0 then LESS else if d > 0 then GREATER else EQUAL end

    fun span (ss : substring, tt) =
      let val ((s, start, _), (t, i, n)) = (base ss, base tt)
      in if s = t andalso start <= i + n then substring (s, start, i + n - start) else raise Span end
  end

structure Substring = SubstringFn (String8Ops)
structure WideSubstring = SubstringFn (String32Ops)
