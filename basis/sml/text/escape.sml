(* The escape sequences of SML and of C, over code points, so that one copy serves every character width. *)

structure Escape :
  sig
    val toSml : int32 -> string
    val toC : int32 -> string
    (* These read one character, whose code may not exceed the first argument. *)
    val scanSml : int32 -> 's Scan.getc -> (int32, 's) StringCvt.reader
    val scanC : int32 -> 's Scan.getc -> (int32, 's) StringCvt.reader
    (* Skips one or more `\ ... \` gaps. *)
    val skipGaps : 's Scan.getc -> 's -> 's option
  end =
  struct
    val code = Char8Ops.code
    val char = Char8Ops.fromCode

    (* The letters for the codes 7 to 13. *)
    val controlLetters = "abtnvfr"
    fun controlCode #"a" = SOME (7 : int32)
      | controlCode #"b" = SOME 8
      | controlCode #"t" = SOME 9
      | controlCode #"n" = SOME 10
      | controlCode #"v" = SOME 11
      | controlCode #"f" = SOME 12
      | controlCode #"r" = SOME 13
      | controlCode _ = NONE

    fun backslashed c = implode [#"\\", c]

    fun numeric (prefix, base, width : int32, c : int32) =
      let
        fun digits (0, _, rest) = rest
          | digits (width, c, rest) = digits (width - 1, c div base, Ascii.digit (c mod base) :: rest)
      in
        prefix ^ implode (digits (width, c, []))
      end

    fun escape (needsBackslash, byte) c =
      if Ascii.isPrint c then if needsBackslash (char c) then backslashed (char c) else str (char c)
      else if Ascii.between (7, 13) c then backslashed (Prim.vectorSub (controlLetters, c - 7))
      else if c <= 0xFF then byte c
      else if c <= 0xFFFF then numeric ("\\u", 16, 4, c)
      else numeric ("\\U", 16, 8, c)

    fun isSmlQuote c = c = #"\\" orelse c = #"\""
    fun isCQuote c = isSmlQuote c orelse c = #"?" orelse c = #"'"

    fun toSml c =
      escape (isSmlQuote, fn c => if c < 32 then implode [#"\\", #"^", char (c + 64)] else numeric ("\\", 10, 3, c)) c
    fun toC c = escape (isCQuote, fn c => numeric ("\\", 8, 3, c)) c

    (* Reads a code of at least `least` and at most `most` digits. *)
    fun number {base, least : int32, most, maxCode} getc source =
      let
        fun loop (count, value, source) =
          case if count < most then Scan.digit base getc source else NONE of
            SOME (digit, rest) => if value > maxCode then NONE else loop (count + 1, value * base + digit, rest)
          | NONE => if count >= least andalso value <= maxCode then SOME (value, source) else NONE
      in
        loop (0, 0, source)
      end

    fun exactly (count, base, maxCode) getc = number {base = base, least = count, most = count, maxCode = maxCode} getc

    (* What the two languages share. `other` reads the remaining escapes, from just after the backslash. *)
    fun scan (isQuote, other) maxCode getc source =
      case getc source of
        SOME (#"\\", escaped) =>
          (case getc escaped of
             SOME (#"^", rest) =>
               (case getc rest of
                  SOME (c, rest) => if Ascii.between (64, 95) (code c) then SOME (code c - 64, rest) else NONE
                | NONE => NONE)
           | SOME (#"u", rest) => exactly (4, 16, maxCode) getc rest
           | SOME (#"U", rest) => exactly (8, 16, maxCode) getc rest
           | SOME (c, rest) =>
               (case controlCode c of
                  SOME control => SOME (control, rest)
                | NONE => if isQuote c then SOME (code c, rest) else other (c, rest, escaped))
           | NONE => NONE)
      | SOME (c, rest) => if Ascii.isPrint (code c) then SOME (code c, rest) else NONE
      | NONE => NONE

    fun skipGaps getc source =
      case getc source of
        SOME (#"\\", inside) =>
          (case (getc inside, getc (StringCvt.skipWS getc inside)) of
             (SOME (first, _), SOME (#"\\", rest)) =>
               if Ascii.isSpace (code first) then SOME (getOpt (skipGaps getc rest, rest)) else NONE
           | _ => NONE)
      | _ => NONE

    fun scanSml maxCode getc source =
      let
        fun pastGaps source = getOpt (skipGaps getc source, source)
        fun decimal (_, _, escaped) = exactly (3, 10, maxCode) getc escaped
        val source = pastGaps source
      in
        case getc source of
          SOME (#"\"", _) => NONE
        | _ => Option.map (fn (c, rest) => (c, pastGaps rest)) (scan (isSmlQuote, decimal) maxCode getc source)
      end

    fun scanC maxCode getc source =
      let
        fun other (#"x", rest, _) = number {base = 16, least = 1, most = 0x7FFFFFFF, maxCode = maxCode} getc rest
          | other (_, _, escaped) = number {base = 8, least = 1, most = 3, maxCode = maxCode} getc escaped
      in
        scan (isCQuote, other) maxCode getc source
      end
  end
