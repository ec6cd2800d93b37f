(* Splits source text into tokens. *)

structure Token =
  struct
    datatype token =
      Key of string (* A reserved word, or punctuation. *)
    | Name of string list * string (* The structures that qualify it, and the name. *)
    | TypeVariable of string
    | Int of int
    | Char of char
    | String of string
    | End

    fun describe (Key text) = text
      | describe (Name (path, name)) = String.concatWith "." (path @ [name])
      | describe (TypeVariable name) = name
      | describe End = "the end of the file"
      | describe _ = "a constant"
  end

structure Lexer : sig val tokens : string * string -> (Token.token * Error.position) list end =
  struct
    open Token

    val reserved =
      [ "and", "andalso", "as", "case", "datatype", "else", "end", "exception", "fn", "fun", "functor", "handle"
      , "if", "in", "let", "of", "op", "open", "orelse", "external", "raise", "sig", "signature", "struct"
      , "structure", "then", "type", "val", ":", ":>", "|", "=", "=>", "->" ]

    val isSymbolic = Char.contains "!%&$#+-/:<=>?@\\~`^|*"
    val isPunctuation = Char.contains "()[]{},;_"
    fun isAlphanumeric c = Char.isAlpha c orelse Char.isDigit c orelse c = #"_" orelse c = #"'"

    fun unescape #"n" = #"\n"
      | unescape #"t" = #"\t"
      | unescape c = if c = #"\\" orelse c = #"\"" then c else Error.fail ["unknown escape \\", str c]

    fun tokens (file, text) =
      let
        val cursor = ref 0
        val line = ref 1
        fun atEnd () = !cursor >= size text
        fun peek k = if !cursor + k < size text then String.sub (text, !cursor + k) else #"\n"
        fun looking (c, d) = peek 0 = c andalso peek 1 = d

        fun take () =
          let val c = if atEnd () then Error.fail ["the file ends inside a comment or string"] else peek 0
          in cursor := !cursor + 1; if c = #"\n" then line := !line + 1 else (); c end
        fun skip 0 = ()
          | skip n = (ignore (take ()); skip (n - 1))
        fun takeWhile test = if test (peek 0) then take () :: takeWhile test else []

        fun skipComment 0 = ()
          | skipComment depth =
              if looking (#"*", #")") then (skip 2; skipComment (depth - 1))
              else if looking (#"(", #"*") then (skip 2; skipComment (depth + 1))
              else (skip 1; skipComment depth)

        fun skipSpace () =
          if looking (#"(", #"*") then (skip 2; skipComment 1; skipSpace ())
          else if not (atEnd ()) andalso Char.isSpace (peek 0) then (skip 1; skipSpace ())
          else ()

        fun quoted () =
          case take () of
            #"\"" => []
          | #"\\" => unescape (take ()) :: quoted ()
          | c => c :: quoted ()

        fun number () = foldl (fn (c, n) => 10 * n + (ord c - ord #"0")) 0 (takeWhile Char.isDigit)

        fun name path =
          let val word = implode (takeWhile (if isSymbolic (peek 0) then isSymbolic else isAlphanumeric))
          in
            if peek 0 = #"." then (skip 1; name (path @ [word]))
            else if null path andalso Lists.member (word, reserved) then Key word
            else Name (path, word)
          end

        fun token c =
          if atEnd () then End
          else if Char.isDigit c then Int (number ())
          else if c = #"~" andalso Char.isDigit (peek 1) then (skip 1; Int (0 - number ()))
          else if c = #"\"" then (skip 1; String (implode (quoted ())))
          else if looking (#"#", #"\"") then
            (skip 2; case quoted () of [c] => Char c | _ => Error.fail ["a character constant holds one character"])
          else if c = #"'" then TypeVariable (implode (takeWhile isAlphanumeric))
          else if isPunctuation c then Key (str (take ()))
          else if Char.isAlpha c orelse isSymbolic c then name []
          else Error.fail ["stray character ", str c]

        fun here () = {file = file, line = !line}
        fun collect found =
          let
            val () = Error.within (here ()) skipSpace
            val position = here ()
          in
            case Error.within position (fn () => token (peek 0)) of
              End => rev ((End, position) :: found)
            | next => collect ((next, position) :: found)
          end
      in
        collect []
      end
  end
