import { render } from 'preact';
import { Console } from './console.tsx';
import 'uplot/dist/uPlot.min.css';
import './console.css';

render(<Console />, document.getElementById('console') as HTMLElement);
