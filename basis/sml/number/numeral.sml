(* Writing and reading integers and words. Every fixed width goes through a sign and a 64-bit magnitude. *)

structure Numeral :
  sig
    val base : StringCvt.radix -> int32
    val formatInt : StringCvt.radix * int64 -> string
    val formatWord : StringCvt.radix * word64 -> string
    (* The same as `formatInt (StringCvt.DEC, n)`, with a constant divisor. *)
    val decimal : int64 -> string

    (* Reads what precedes an integer's digits, and says whether it is negative. *)
    val scanIntPrefix : StringCvt.radix -> 's Scan.getc -> 's -> bool * 's
    (* These raise Overflow. *)
    val scanInt : StringCvt.radix -> 's Scan.getc -> (int64, 's) StringCvt.reader
    val scanWord : StringCvt.radix -> 's Scan.getc -> (word64, 's) StringCvt.reader
  end =
  struct
    datatype radix = datatype StringCvt.radix
    fun base BIN = 2 : int32
      | base OCT = 8
      | base DEC = 10
      | base HEX = 16

    (* `shorten` drops a number's last digit. *)
    fun format (base : word64, shorten) (negative, n : word64) =
      let
        fun count (n, digits) = if Prim.ltU (n, base) then digits else count (shorten n, Index.+ (digits, 1))
        val size = count (n, if negative then 2 else 1)
        val text = Prim.arrayAlloc size
        fun fill (i, n) =
          let val rest = shorten n
          in
            Prim.arrayUpdate (text, i, Ascii.digit (Prim.resizeU (Prim.sub (n, Prim.mul (rest, base)))));
            if rest = 0w0 then () else fill (Index.- (i, 1), rest)
          end
      in
        Prim.arrayUpdate (text, 0, #"~");
        fill (Index.- (size, 1), n);
        Prim.freeze text
      end

    fun formatDecimal number = format (0w10, fn n => Prim.quotU (n, 0w10)) number

    fun formatIn (DEC, number) = formatDecimal number
      | formatIn (radix, number) =
          let val base : word32 = Prim.resizeU (base radix)
          in format (Prim.resizeU base, fn n => Prim.shrU (n, Prim.ctz base)) number end

    fun signAndMagnitude (n : int64) : bool * word64 =
      if Prim.ltS (n, 0) then (true, Prim.resizeU (Prim.neg n)) else (false, Prim.resizeU n)

    fun formatInt (radix, n) = formatIn (radix, signAndMagnitude n)
    fun formatWord (radix, w) = formatIn (radix, (false, w))
    fun decimal n = formatDecimal (signAndMagnitude n)

    (* A prefix such as 0x counts only before a digit: otherwise its 0 is the number. *)
    fun skipPrefix radix getc (afterPrefix, source) =
      case afterPrefix of
        SOME rest => if isSome (Scan.digit (base radix) getc rest) then rest else source
      | NONE => source

    fun hexMark getc source =
      case getc source of SOME (#"x", rest) => SOME rest | SOME (#"X", rest) => SOME rest | _ => NONE

    fun scanIntPrefix radix getc source =
      let val (negative, source) = Scan.sign getc (StringCvt.skipWS getc source)
      in
        case (radix, getc source) of
          (HEX, SOME (#"0", rest)) => (negative, skipPrefix radix getc (hexMark getc rest, source))
        | _ => (negative, source)
      end

    fun wordPrefix radix getc source =
      case getc source of
        SOME (#"0", afterZero) =>
          (case (radix, getc afterZero) of
             (HEX, SOME (#"w", rest)) => hexMark getc rest
           | (HEX, _) => hexMark getc afterZero
           | (_, SOME (#"w", rest)) => SOME rest
           | _ => NONE)
      | _ => NONE

    val mulHigh = _prim "mul_high_u" : word64 * word64 -> word64;

    fun magnitude radix getc source =
      let
        val scale : word64 = Prim.resizeU (base radix)
        fun push (digit, n) =
          let
            val scaled = Prim.mul (n, scale)
            val sum = Prim.add (scaled, Prim.resizeU digit)
          in
            if mulHigh (n, scale) <> 0w0 orelse Prim.ltU (sum, scaled) then raise Overflow else sum
          end
      in
        Scan.digits (base radix, push, 0w0) getc source
      end

    fun scanWord radix getc source =
      let val source = StringCvt.skipWS getc source
      in magnitude radix getc (skipPrefix radix getc (wordPrefix radix getc source, source)) end

    fun scanInt radix getc source =
      let val (negative, source) = scanIntPrefix radix getc source
      in Option.map (fn (n, rest) => (IntInfRep.signed (negative, n), rest)) (magnitude radix getc source) end
  end
