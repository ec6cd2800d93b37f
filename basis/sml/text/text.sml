(* The text structures of one character width, gathered. *)

signature TEXT =
  sig
    structure Char : CHAR
    structure String : STRING
    structure Substring : SUBSTRING
    structure CharVector : MONO_VECTOR
    structure CharArray : MONO_ARRAY
    structure CharVectorSlice : MONO_VECTOR_SLICE
    structure CharArraySlice : MONO_ARRAY_SLICE
    sharing type Char.char = String.char = Substring.char
      = CharVector.elem = CharArray.elem = CharVectorSlice.elem = CharArraySlice.elem
    sharing type Char.string = String.string = Substring.string
      = CharVector.vector = CharArray.vector = CharVectorSlice.vector = CharArraySlice.vector
    sharing type CharArray.array = CharArraySlice.array
    sharing type CharVectorSlice.slice = CharArraySlice.vector_slice
  end

structure Text : TEXT =
  struct
    structure Char = Char
    structure String = String
    structure Substring = Substring
    structure CharVector = CharVector
    structure CharArray = CharArray
    structure CharVectorSlice = CharVectorSlice
    structure CharArraySlice = CharArraySlice
  end

structure WideText : TEXT =
  struct
    structure Char = WideChar
    structure String = WideString
    structure Substring = WideSubstring
    structure CharVector = WideCharVector
    structure CharArray = WideCharArray
    structure CharVectorSlice = WideCharVectorSlice
    structure CharArraySlice = WideCharArraySlice
  end
