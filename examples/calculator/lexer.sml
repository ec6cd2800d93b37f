(* Splits text into numbers and one-character symbols. *)

signature LEXER =
sig
  datatype token = Number of IntInf.int | Symbol of char
  val tokens : string -> token list
end

structure Lexer :> LEXER =
struct
  datatype token = Number of IntInf.int | Symbol of char

  fun scan text =
    case Substring.getc text of
        NONE => []
      | SOME (c, rest) =>
          if Char.isSpace c then scan rest
          else if Char.isDigit c then
            let val (n, after) = valOf (IntInf.scan StringCvt.DEC Substring.getc text)
            in Number n :: scan after
            end
          else Symbol c :: scan rest

  val tokens = scan o Substring.full
end
