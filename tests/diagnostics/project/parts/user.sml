val answer = Library.answer
