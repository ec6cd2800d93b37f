(* Characters of each width, and Byte. *)

signature CHAR =
  sig
    eqtype char
    eqtype string
    val minChar : char
    val maxChar : char
    val maxOrd : int
    val ord : char -> int
    val chr : int -> char
    val succ : char -> char
    val pred : char -> char
    val compare : char * char -> order
    val < : char * char -> bool
    val <= : char * char -> bool
    val > : char * char -> bool
    val >= : char * char -> bool
    val contains : string -> char -> bool
    val notContains : string -> char -> bool
    val isAscii : char -> bool
    val toLower : char -> char
    val toUpper : char -> char
    val isAlpha : char -> bool
    val isAlphaNum : char -> bool
    val isCntrl : char -> bool
    val isDigit : char -> bool
    val isGraph : char -> bool
    val isHexDigit : char -> bool
    val isLower : char -> bool
    val isPrint : char -> bool
    val isSpace : char -> bool
    val isPunct : char -> bool
    val isUpper : char -> bool
    val toString : char -> Pervasive.string
    val scan : (Pervasive.char, 'a) StringCvt.reader -> (char, 'a) StringCvt.reader
    val fromString : Pervasive.string -> char option
    val toCString : char -> Pervasive.string
    val fromCString : Pervasive.string -> char option
  end

functor CharFn (Ops : CHAR_OPS) : CHAR =
  struct
    open Ops
    type string = char vector

    val minChar = fromCode 0
    val maxChar = fromCode maxCode
    val maxOrd = ord maxChar
    fun succ c = if c < maxChar then fromCode (Index.+ (code c, 1)) else raise Chr
    fun pred c = if c > minChar then fromCode (Index.- (code c, 1)) else raise Chr
    fun compare (c, d) = if c < d then LESS else if c = d then EQUAL else GREATER

    (* Given the string, notes its ASCII members in two masks, so that testing for them needs no search. *)
    fun contains (s : string) =
      let
        fun bit c : word64 = Prim.shl (0w1, Prim.resizeU (Prim.andb (code c, 63)))
        fun add (c, (low, high)) =
          if Prim.ltU (code c, 64) then (Prim.orb (low, bit c), high)
          else if Prim.ltU (code c, 128) then (low, Prim.orb (high, bit c))
          else (low, high)
        val (low, high) = Vector.foldl add (0w0, 0w0) s
      in
        fn c =>
          if Prim.ltU (code c, 128) then Prim.andb (if Prim.ltU (code c, 64) then low else high, bit c) <> 0w0
          else Vector.exists (fn member => member = c) s
      end
    fun notContains s = not o contains s

    fun isAscii c = Ascii.isAscii (code c)
    fun isAlpha c = Ascii.isAlpha (code c)
    fun isAlphaNum c = Ascii.isAlphaNum (code c)
    fun isCntrl c = Ascii.isCntrl (code c)
    fun isDigit c = Ascii.isDigit (code c)
    fun isGraph c = Ascii.isGraph (code c)
    fun isHexDigit c = Ascii.isHexDigit (code c)
    fun isLower c = Ascii.isLower (code c)
    fun isPrint c = Ascii.isPrint (code c)
    fun isSpace c = Ascii.isSpace (code c)
    fun isPunct c = Ascii.isPunct (code c)
    fun isUpper c = Ascii.isUpper (code c)
    fun toLower c = fromCode (Ascii.toLower (code c))
    fun toUpper c = fromCode (Ascii.toUpper (code c))

    fun toString c = Escape.toSml (code c)
    fun toCString c = Escape.toC (code c)
    fun scan getc source = Option.map (fn (c, rest) => (fromCode c, rest)) (Escape.scanSml maxCode getc source)
    fun fromString s = StringCvt.scanString scan s
    fun fromCString s = Option.map fromCode (StringCvt.scanString (Escape.scanC maxCode) s)
  end

structure Char = CharFn (Char8Ops)
structure WideChar = CharFn (Char32Ops)

signature BYTE =
  sig
    val byteToChar : word8 -> char
    val charToByte : char -> word8
    val bytesToString : word8 vector -> string
    val stringToBytes : string -> word8 vector
    val unpackStringVec : word8 VectorSlice.slice -> string
    val unpackString : word8 ArraySlice.slice -> string
    val packString : word8 array * int * char VectorSlice.slice -> unit
  end

structure Byte : BYTE =
  struct
    val byteToChar : word8 -> char = Prim.resizeU
    val charToByte : char -> word8 = Prim.resizeU
    val bytesToString : word8 vector -> string = Prim.cast
    val stringToBytes : string -> word8 vector = Prim.cast
    fun unpackStringVec slice = bytesToString (VectorSlice.vector slice)
    fun unpackString slice = bytesToString (ArraySlice.vector slice)

    fun packString (a, i, substring) =
      let val (s, start, n) = SliceView.view substring
      in Prim.copyVector (a, Index.target (i, {count = n, within = Prim.arrayLength a}), stringToBytes s, start, n) end
  end
